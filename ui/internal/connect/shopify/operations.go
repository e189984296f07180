package shopify

// Every operation that is sent. Shopify refuses one whose nested page sizes make it too costly, so the inner pages are
// small, and the rare order with more is read on by the queries for further lines.
const (
	ordersInPage = 25

	scopesQuery = `query Scopes { currentAppInstallation { accessScopes { handle } } }`

	countQuery = `query Count($search: String) { ordersCount(query: $search, limit: null) { count } }`

	ordersQuery = `query Orders($first: Int!, $after: String, $search: String) {
		orders(first: $first, after: $after, query: $search, sortKey: UPDATED_AT) {
			nodes { ...Order }
			pageInfo { hasNextPage endCursor }
		}
	}` + orderFields

	orderQuery = `query Order($id: ID!) { order(id: $id) { ...Order } }` + orderFields

	// searchQuery finds orders without reading them.
	searchQuery = `query Search($after: String, $search: String!) {
		orders(first: 100, after: $after, query: $search) {
			nodes { id name createdAt processedAt }
			pageInfo { hasNextPage endCursor }
		}
	}`

	moreLinesQuery = `query MoreLines($id: ID!, $after: String) {
		order(id: $id) { lineItems(first: 50, after: $after) { ...Lines } }
	}` + lineFields

	moreRefundLinesQuery = `query MoreRefundLines($id: ID!, $after: String) {
		refund(id: $id) { refundLineItems(first: 250, after: $after) { ...RefundLines } }
	}` + refundLineFields

	// restockQuery asks where units that haven't shipped would go back to.
	restockQuery = `query Restock($id: ID!, $lines: [RefundLineItemInput!]) {
		order(id: $id) { suggestedRefund(refundLineItems: $lines) { refundLineItems { lineItem { id } location { id } } } }
	}`

	disputeQuery = `query Dispute($id: ID!) { dispute(id: $id) { amount { amount currencyCode } initiatedAt order { id } } }`

	refundMutation = `mutation Refund($input: RefundInput!, $key: String!) {
		refundCreate(input: $input) @idempotent(key: $key) {
			refund { id transactions(first: 10) { nodes { kind status errorCode } } }
			userErrors { message }
		}
	}`

	// A cancellation returns no money itself, since Shopify would choose the amount and keep no key with it.
	cancelMutation = `mutation Cancel($id: ID!, $note: String!) {
		orderCancel(
			orderId: $id, reason: CUSTOMER, restock: true, notifyCustomer: false, staffNote: $note,
			refundMethod: { originalPaymentMethodsRefund: false }
		) {
			jobResult { id done status errors { message } }
			orderCancelUserErrors { message }
		}
	}`

	cancelJobQuery = `query CancelJob($id: ID!) { node(id: $id) { ... on OrderCancelJobResult { id done status errors { message } } } }`

	addressMutation = `mutation Address($input: OrderInput!) { orderUpdate(input: $input) { order { id } userErrors { message } } }`

	orderFields = `
	fragment Order on Order {
		id name email createdAt processedAt cancelledAt tags taxesIncluded dutiesIncluded currencyCode presentmentCurrencyCode
		displayFinancialStatus displayFulfillmentStatus
		totalPriceSet { shopMoney { amount } presentmentMoney { amount } }
		originalTotalDutiesSet { shopMoney { amount } }
		billingAddress { name countryCodeV2 }
		shippingAddress {
			name firstName lastName company phone address1 address2 city province provinceCode zip country countryCodeV2
		}
		risk { recommendation }
		disputes { id status initiatedAs }
		fulfillments { status createdAt deliveredAt trackingInfo { number } }
		transactions {
			id kind status gateway formattedGateway manualPaymentGateway paymentId parentTransaction { id }
			amountSet { presentmentMoney { amount } }
		}
		lineItems(first: 20) { ...Lines }
		shippingLines(first: 10) {
			nodes { discountedPriceSet { shopMoney { amount } } taxLines { priceSet { shopMoney { amount } } } }
			pageInfo { hasNextPage }
		}
		refunds {
			id note processedAt
			refundLineItems(first: 20) { ...RefundLines }
			transactions(first: 10) {
				nodes { kind status errorCode amountSet { presentmentMoney { amount } } }
				pageInfo { hasNextPage }
			}
		}
	}` + lineFields + refundLineFields

	lineFields = `
	fragment Lines on LineItemConnection {
		nodes {
			id name sku quantity currentQuantity refundableQuantity unfulfilledQuantity
			originalUnitPriceSet { shopMoney { amount } }
			discountAllocations { allocatedAmountSet { shopMoney { amount } } }
			taxLines { priceSet { shopMoney { amount } } }
		}
		pageInfo { hasNextPage endCursor }
	}`

	refundLineFields = `
	fragment RefundLines on RefundLineItemConnection {
		nodes { quantity lineItem { id } }
		pageInfo { hasNextPage endCursor }
	}`
)
