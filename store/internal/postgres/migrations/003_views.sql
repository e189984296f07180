-- Views of the store as it is now, for reading with SQL. docs/postgres.md lists their columns.

-- A key is parts, each after two bytes of length. rest drops the first, and key_of makes one.
CREATE FUNCTION rest(key bytea) RETURNS bytea LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN substring(key FROM 3 + get_byte(key, 0) * 256 + get_byte(key, 1));
CREATE FUNCTION key_of(part text) RETURNS bytea LANGUAGE sql STABLE PARALLEL SAFE
    RETURN int2send(octet_length(convert_to(part, 'UTF8'))::smallint) || convert_to(part, 'UTF8');

CREATE FUNCTION decimals(currency text) RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE
        WHEN currency LIKE '%/_' THEN right(currency, 1)::integer
        WHEN currency IN ('BHD', 'JOD', 'KWD', 'LYD', 'OMR', 'TND') THEN 3
        WHEN currency IN ('CLF', 'UYW') THEN 4
        WHEN currency = ANY (string_to_array(
            'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF '
            'ADP BYR ESP ITL LUF MGF MRO SLL STD TMM TRL ZMK ZWD '
            -- Without a scale, these are in whole units.
            'AFN ALL AMD COP GYD IDR IQD IRR KPW LAK LBP MGA MMK MNT MUR PKR RSD SOS SYP TZS UZS YER', ' ')) THEN 0
        ELSE 2
    END;

-- An amount in whole units, such as 12.50.
CREATE FUNCTION amount(cents bigint, currency text) RETURNS numeric LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN round(cents / 10::numeric ^ decimals(currency), decimals(currency));

-- The store writes a time that isn't known as the year 1.
CREATE FUNCTION moment(written text) RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE
    RETURN nullif(written, '0001-01-01T00:00:00Z')::timestamptz;

-- An imported row has a version for each import that changed it, whose batch ends its key. The current version is the last
-- of those that have been committed.
CREATE VIEW committed_batch AS
    SELECT key_of(convert_from(value, 'UTF8')) AS batch FROM counters WHERE key = key_of('issued') || key_of('batches');

ALTER TABLE invoices RENAME TO invoice_versions;
CREATE VIEW invoices AS
    SELECT * FROM invoice_versions AS this
    WHERE rest(rest(key)) <= (SELECT batch FROM committed_batch)
        AND NOT EXISTS (
            SELECT FROM invoice_versions AS later
            WHERE later.key > this.key AND later.key <= key_of(this.customer) || key_of(this.id) || (SELECT batch FROM committed_batch))
        AND position('"moved":true' IN value) = 0;

-- A name and an email are null once the customer is erased.
CREATE VIEW current_customers AS
    SELECT c ->> 'id' AS id, profile ->> 'name' AS name, profile ->> 'email' AS email, profile ->> 'country' AS country,
        moment(c ->> 'since') AS since, nullif(left(c ->> 'currency', 3), '') AS currency,
        EXISTS (SELECT FROM erasures WHERE erasures.key = key_of(c ->> 'id')) AS erased
    FROM customers AS this CROSS JOIN doc(this.value) AS c
        LEFT JOIN LATERAL (SELECT doc(value) -> 'body' FROM sides WHERE key = key_of(c ->> 'id') || key_of(c ->> 'profile'))
            AS side (profile) ON true
    WHERE rest(this.key) <= (SELECT batch FROM committed_batch)
        AND NOT EXISTS (
            SELECT FROM customers AS later
            WHERE later.key > this.key AND later.key <= key_of(c ->> 'id') || (SELECT batch FROM committed_batch));

CREATE VIEW current_orders AS
    SELECT id, coalesce(o ->> 'number', id) AS number, customer, moment(o ->> 'date') AS placed_at,
        left(currency, 3) AS currency, decimals(currency), total_cents, amount(total_cents, currency) AS total,
        coalesce(o ->> 'payment', 'paid') AS payment, coalesce((o ->> 'uncaptured_cents')::bigint, 0) AS uncaptured_cents,
        o ->> 'payment_method' AS payment_method, o ->> 'fulfilment' AS fulfilment, moment(o ->> 'fulfilled_at') AS fulfilled_at,
        o ? 'cancelled' AS cancelled, o ->> 'platform_id' AS platform_id, o ->> 'payment_id' AS payment_id
    FROM invoices, doc(value) AS o;

CREATE VIEW current_lines AS
    SELECT invoices.id AS order_id, line ->> 'id' AS id, customer, line ->> 'kind' AS kind, line ->> 'title' AS title,
        line ->> 'sku' AS sku, (line ->> 'quantity')::bigint AS quantity, left(currency, 3) AS currency, decimals(currency),
        (line ->> 'amount_cents')::bigint AS amount_cents, amount((line ->> 'amount_cents')::bigint, currency)
    FROM invoices, jsonb_array_elements(nullif(doc(value) -> 'lines', 'null')) AS line;

CREATE VIEW current_actions AS
    SELECT id, a ->> 'kind' AS kind, status, customer, a ->> 'invoice' AS order_id,
        left(a ->> 'currency', 3) AS currency, decimals(a ->> 'currency'), amount_cents, amount(amount_cents, a ->> 'currency'),
        (a #>> '{asked,amount_cents}')::bigint AS asked_cents, a ->> 'agent' AS agent, moment(a ->> 'proposed_at') AS proposed_at,
        a ->> 'decided_by' AS decided_by, moment(a ->> 'decided_at') AS decided_at, a ->> 'reason' AS reason,
        nullif(a #>> '{payout,state}', '') AS payout,
        ARRAY(SELECT finding ->> 'rule' FROM jsonb_array_elements(a -> 'findings') AS finding) AS rules
    FROM actions, doc(value) AS a;

CREATE VIEW current_ledger AS
    SELECT record, action, customer, nullif(entry ->> 'invoice', '') AS order_id, kind,
        left(currency, 3) AS currency, decimals(currency), amount_cents, amount(amount_cents, currency),
        moment(entry ->> 'at') AS at, (entry ->> 'settled')::boolean AS settled
    FROM ledger, doc(value) AS entry;

CREATE VIEW current_disputes AS
    SELECT d ->> 'id' AS id, d ->> 'customer' AS customer, d ->> 'invoice' AS order_id, moment(d ->> 'opened_at') AS opened_at,
        moment(d ->> 'closed_at') AS closed_at, d ? 'lost' AS lost, left(d ->> 'currency', 3) AS currency,
        (d ->> 'amount_cents')::bigint AS amount_cents, amount((d ->> 'amount_cents')::bigint, d ->> 'currency')
    FROM disputes, doc(value) AS d;

CALL share_like('committed_batch', 'counters');
CALL share_like('invoices', 'invoice_versions');
CALL share_like('current_customers', 'sides');
CALL share_like('current_orders', 'invoice_versions');
CALL share_like('current_lines', 'invoice_versions');
CALL share_like('current_actions', 'actions');
CALL share_like('current_ledger', 'ledger');
CALL share_like('current_disputes', 'disputes');
