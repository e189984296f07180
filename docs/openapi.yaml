openapi: 3.0.3
info:
  title: Countersign
  version: "1"
  description: >-
    The routes of `console serve --http`. Who is asking comes from the token alone, and no route decides anything.
    Later releases may add fields to an answer.
security: [{ token: [] }]
paths:
  /healthz:
    get:
      summary: Whether the store can be read
      security: []
      responses:
        "200":
          description: It can.
          content:
            application/json:
              schema: { type: object, required: [ok], properties: { ok: { type: boolean } } }
        "503": { $ref: "#/components/responses/Unavailable" }
  /metrics:
    get:
      summary: Prometheus metrics (an agent's token)
      responses:
        "200":
          description: The text exposition format.
          content: { text/plain: { schema: { type: string } } }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /v1/chat:
    post:
      summary: Take one turn of chat (a customer's token)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [message]
              properties:
                message: { type: string, minLength: 1, maxLength: 10000 }
                thread: { type: string, description: Leave it out to start a new thread. }
      responses:
        "200":
          description: The turn.
          content: { application/json: { schema: { $ref: "#/components/schemas/Turn" } } }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/Capped" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /v1/threads/{id}:
    get:
      summary: Read a thread's messages and notices (its customer's token)
      parameters:
        - { $ref: "#/components/parameters/ID" }
        - { name: after, in: query, description: Only messages after this `n`., schema: { type: integer, minimum: 0 } }
      responses:
        "200":
          description: The messages, the oldest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/Thread" } } }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /mcp:
    post:
      summary: The Model Context Protocol, over its streamable HTTP transport (either token)
      description: >-
        An agent's token gives tools to read orders and propose. A customer's gives the support agent's tools, for that
        customer. There are no sessions. A tool's failure is a result with `isError`, under status 200.
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, description: A JSON-RPC message., additionalProperties: true } } }
      responses:
        "200":
          description: The JSON-RPC response.
          content: { application/json: { schema: { type: object, additionalProperties: true } } }
        "202": { description: A notification was taken. }
        "400": { description: "It is not a message of the protocol, or `Accept` lacks `application/json` or `text/event-stream`." }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { description: "The customer's token can only chat, or a web page of another origin sent it." }
        "413": { description: The message is over 1 MiB. }
        "503": { $ref: "#/components/responses/Unavailable" }
  /v1/orders/{id}:
    get:
      summary: Read any customer's order (an agent's token that was given the right)
      description: "The id is the order's number, with or without its `#` (`%23`), or the platform's id."
      parameters: [{ $ref: "#/components/parameters/ID" }]
      responses:
        "200":
          description: The order.
          content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/Capped" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /v1/actions:
    get:
      summary: List the agent's actions, the newest first (an agent's token)
      parameters:
        - { name: status, in: query, schema: { $ref: "#/components/schemas/Status" } }
        - { name: customer, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 200, default: 50 } }
        - { name: before, in: query, description: The `next` of the page before., schema: { type: string } }
      responses:
        "200":
          description: A page. It can be short or empty and still have a `next`.
          content:
            application/json:
              schema:
                type: object
                required: [actions]
                properties:
                  actions: { type: array, items: { $ref: "#/components/schemas/Action" } }
                  next: { type: string, description: Absent on the last page. }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      summary: Put a proposal through the gate (an agent's token)
      description: A hold or a block is a result. The same key gives the same action, so a retry is safe.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } }
      responses:
        "200": { $ref: "#/components/responses/Action" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/Capped" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /v1/actions/{id}:
    get:
      summary: Read an action, or wait for its decision or a question (its agent's token)
      parameters:
        - { $ref: "#/components/parameters/ID" }
        - { name: wait, in: query, description: "Such as `30s`. Over 60s counts as 60s.", schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Action" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /v1/actions/{id}/answer:
    post:
      summary: Answer a reviewer's question (its agent's token)
      parameters: [{ $ref: "#/components/parameters/ID" }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [text], properties: { text: { type: string, minLength: 1, maxLength: 10000 } } }
      responses: &acted
        "200": { $ref: "#/components/responses/Action" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/BadToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /v1/actions/{id}/settle:
    post:
      summary: Report an applied action as carried out (its agent's token)
      description: Saying so again with the same reference changes nothing.
      parameters: [{ $ref: "#/components/parameters/ID" }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [ref], properties: { ref: { type: string, minLength: 1, maxLength: 10000 } } }
      responses: *acted
components:
  securitySchemes:
    token: { type: http, scheme: bearer, bearerFormat: JWT, description: "From `console token`." }
  parameters:
    ID: { name: id, in: path, required: true, schema: { type: string } }
  responses:
    Action:
      description: The action as it stands.
      content: { application/json: { schema: { $ref: "#/components/schemas/Action" } } }
    Capped:
      description: "A cap is reached: on turns of chat, on reads in an hour, or on holds that are waiting."
      headers: { Retry-After: { required: true, schema: { type: integer, minimum: 1 } } }
      content: &error { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    Conflict: { description: The action is in no state for that., content: *error }
    Invalid: { description: The request can't be taken as it is written., content: *error }
    BadToken: { description: "The token is missing, invalid, expired or revoked.", content: *error }
    Forbidden: { description: "The token is of the other kind or lacks the right, or the request names another customer.", content: *error }
    NotFound: { description: "There is no such thing, or it is someone else's.", content: *error }
    TooLarge: { description: The body or the message is over its limit., content: *error }
    Unavailable: { description: "The store or the model is not available. Try again, with the same key.", content: *error }
  schemas:
    Error:
      type: object
      required: [error]
      properties: { error: { type: string, description: The cause and the next step. } }
    Status: { type: string, enum: [applied, held, blocked, rejected, expired] }
    Strings: { type: array, items: { type: string } }
    Units:
      description: "How many units of a line, by its id. A line that isn't here is taken whole."
      type: object
      additionalProperties: { type: integer, minimum: 1 }
    Decimals: { type: integer, description: "The currency's decimal places: 1250 cents with 2 is 12.50." }
    ID: { oneOf: [{ type: string }, { type: integer }] }
    Amount: { description: 'In whole units, such as "5.00".', oneOf: [{ type: string }, { type: number }] }
    Proposal:
      type: object
      required: [kind, customer]
      additionalProperties: false
      properties:
        key: { type: string, description: The agent's own idempotency key. }
        kind:
          type: string
          description: refund, credit, cancellation, address_change, replacement, plan_change, fee_waiver, or any other, which is held.
        customer: { $ref: "#/components/schemas/ID" }
        invoice: { $ref: "#/components/schemas/ID" }
        lines: { type: array, items: { $ref: "#/components/schemas/ID" } }
        units: { $ref: "#/components/schemas/Units" }
        amount: { $ref: "#/components/schemas/Amount" }
        address: { type: string, description: "The new one, for an address_change." }
        wanted: { type: string, description: "What the customer would like instead, for a replacement." }
        currency: { type: string }
        plan: { type: string }
        reason: { type: string }
        tags: { $ref: "#/components/schemas/Strings" }
        blast_radius: { type: integer }
        ceiling: { $ref: "#/components/schemas/Amount" }
        environment: { type: string }
        verification_score: { type: number, minimum: 0, maximum: 1 }
        confidence: { type: number, minimum: 0, maximum: 1 }
        non_standard_terms: { oneOf: [{ type: boolean }, { type: string }, { $ref: "#/components/schemas/Strings" }] }
        exception_ticket: { type: string }
        override_token: { type: string }
        references: { $ref: "#/components/schemas/Strings" }
        evidence: { type: object, additionalProperties: true }
        ticket: { type: string }
        customer_name: { type: string }
        submitted_at: { type: string, format: date-time }
        reasoning: { type: string }
        transcript:
          type: array
          items: { type: object, required: [role, text], properties: { role: { type: string }, text: { type: string } } }
    Action:
      type: object
      required: [id, version, kind, customer, invoice, lines, amount_cents, currency, status, rules, settled]
      properties:
        id: { type: string }
        version: { type: integer }
        kind: { type: string }
        customer: { type: string }
        invoice: { type: string }
        lines: { $ref: "#/components/schemas/Strings" }
        amount_cents: { type: integer, description: "Once it is applied, the amount to carry out. A reviewer may have lowered it." }
        proposed_cents: { type: integer }
        units: { $ref: "#/components/schemas/Units" }
        decimals: { $ref: "#/components/schemas/Decimals" }
        awaiting_return: { type: boolean, description: "It is approved, and stays held until the goods come back." }
        tell_customer: { type: string, description: "Where it stands, in words that are fit for the customer." }
        currency: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        rules: { $ref: "#/components/schemas/Strings" }
        findings: { type: array, description: Each rule that fired and why., items: { type: object, additionalProperties: true } }
        question: { type: string, description: "A reviewer's, while it is unanswered." }
        plan: { type: string }
        agent: { type: string }
        proposed_at: { type: string, format: date-time }
        due_at: { type: string, format: date-time }
        votes: { $ref: "#/components/schemas/Strings" }
        escalated: { type: boolean }
        claimed_by: { type: string }
        paused: { type: boolean }
        decided_by: { type: string }
        reason: { type: string }
        reopens: { type: string }
        settled: { type: boolean }
        payout: { type: string, description: "owed, unknown, failed, settled or voided. Absent where the console's ledger is the books." }
        payout_key: { type: string, description: "Once it is applied, the idempotency key under which its own agent carries it out." }
        stop: { type: string, description: "Why its agent must not carry it out now, such as a dispute since it was approved." }
        stopped: { type: boolean, description: "Its payout waits for a lead, and must not be carried out." }
        pending: { type: boolean, description: "The billing system has taken it, and has yet to finish." }
        thread: { type: string }
        raised_by: { type: string }
        typed_by: { type: string }
        attempts: { type: integer }
    Request:
      description: An action as its customer sees it.
      type: object
      required: [id, version, kind, customer, invoice, lines, amount_cents, currency, status, settled]
      properties:
        id: { type: string }
        version: { type: integer }
        kind: { type: string }
        customer: { type: string }
        invoice: { type: string }
        lines: { $ref: "#/components/schemas/Strings" }
        units: { $ref: "#/components/schemas/Units" }
        amount_cents: { type: integer }
        currency: { type: string }
        decimals: { $ref: "#/components/schemas/Decimals" }
        status: { $ref: "#/components/schemas/Status" }
        awaiting_return: { type: boolean }
        settled: { type: boolean }
    Order:
      type: object
      required: [id, customer, date, currency, decimals, total_cents, captured_cents, refunded_cents, held_cents, left_cents, cancelled, lines]
      properties:
        id: { type: string }
        number: { type: string, description: "What the shop calls it, where that isn't its id." }
        customer: { type: string }
        date: { type: string, format: date }
        currency: { type: string }
        decimals: { $ref: "#/components/schemas/Decimals" }
        total_cents: { type: integer }
        captured_cents: { type: integer, description: What was collected. }
        refunded_cents: { type: integer, description: "What has gone back: through the gate, outside it, or to the bank." }
        charged_back_cents: { type: integer }
        held_cents: { type: integer }
        left_cents: { type: integer, description: "What can still go back, before holds. In doubt, the lower figure." }
        left_at_most_cents: { type: integer, description: "In doubt, the higher figure." }
        doubt: { type: string, description: Why there are two figures. }
        unverified: { type: string, description: Why the figures may be wrong or out of date. }
        unpriced: { type: boolean, description: "Only the total is known, so ask for an amount and not for lines." }
        platform_id: { type: string }
        payment_id: { type: string }
        payment: { type: string, enum: [unpaid, partial, voided], description: Absent if it is paid. }
        payment_method: { type: string }
        fulfilment: { $ref: "#/components/schemas/Fulfilment" }
        fulfilled_at: { type: string, format: date-time }
        delivered_at: { type: string, format: date-time }
        cancelled: { type: boolean }
        risk: { type: string, enum: [low, medium, high] }
        address: { type: string }
        country: { type: string }
        tracking: { type: string }
        tags: { $ref: "#/components/schemas/Strings" }
        lines: { type: array, items: { $ref: "#/components/schemas/Line" } }
    Line:
      type: object
      required: [id, kind, title, quantity, units_left, amount_cents]
      properties:
        id: { type: string }
        kind: { type: string, description: "item, plan, fee or shipping." }
        title: { type: string }
        quantity: { type: integer }
        units_left: { type: integer, description: How many can still be asked for. }
        amount_cents: { type: integer, description: "For the whole quantity, with its share of discounts and tax." }
        tax_cents: { type: integer }
        sku: { type: string }
        platform_id: { type: string }
        fulfilment: { $ref: "#/components/schemas/Fulfilment" }
        track: { type: string }
        artist: { type: string }
        album: { type: string }
        genre: { type: string }
    Fulfilment: { type: string, enum: [unfulfilled, partial, fulfilled], description: Absent if it isn't known. }
    Asks:
      description: The question with which a reply ends. Send the answer as the next message, in words or as a choice's key.
      type: object
      required: [about]
      properties:
        about: { type: string, enum: [intent, order, lines, units, text, confirm] }
        choices: { type: array, items: { $ref: "#/components/schemas/Choice" } }
        proposal: { $ref: "#/components/schemas/Proposed" }
    Choice:
      type: object
      required: [key, text]
      properties:
        key: { type: string }
        text: { type: string }
        intent: { type: string }
        answer: { type: string }
        invoice: { type: string }
        line: { type: string }
    Proposed:
      description: What a yes would ask for. An offer of a person has the kind `handoff`.
      type: object
      required: [kind, amount_cents]
      properties:
        kind: { type: string }
        invoice: { type: string }
        lines: { $ref: "#/components/schemas/Strings" }
        units: { $ref: "#/components/schemas/Units" }
        amount_cents: { type: integer }
    Turn:
      type: object
      required: [thread, reply, calls, actions, intents, read_by, model, ms]
      properties:
        thread: { type: string }
        reply: { type: string }
        calls:
          type: array
          items:
            type: object
            required: [name, args, ok]
            properties: { name: { type: string }, args: { type: object, additionalProperties: true }, ok: { type: boolean } }
        actions: { type: array, items: { $ref: "#/components/schemas/Request" } }
        notices: { $ref: "#/components/schemas/Strings" }
        intents: { type: array, description: What the message was read as. Empty if it wasn't understood., items: { type: string } }
        answer: { type: string, description: The heading of the help page's topic that the reply quotes. }
        read_by: { type: array, items: { type: string, enum: [words, embedding, model] } }
        asks: { $ref: "#/components/schemas/Asks" }
        model: { type: string }
        ms: { type: integer }
    Thread:
      type: object
      required: [thread, messages]
      properties:
        thread: { type: string }
        messages:
          type: array
          items:
            type: object
            required: ["n", role, text, at]
            properties:
              "n": { type: integer }
              role: { type: string }
              text: { type: string }
              at: { type: string, format: date-time }
