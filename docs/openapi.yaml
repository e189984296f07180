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
        "429":
          description: The token's turns, or the day's, are used up.
          headers: { Retry-After: { required: true, schema: { type: integer, minimum: 1 } } }
          content: &error { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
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
  /v1/actions:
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
        "409": { description: The action is in no state for that., content: *error }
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
    Invalid: { description: The request can't be taken as it is written., content: *error }
    BadToken: { description: "The token is missing, invalid, expired or revoked.", content: *error }
    Forbidden: { description: "The token is of the other kind, or the request names another customer.", content: *error }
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
    ID: { oneOf: [{ type: string }, { type: integer }] }
    Amount: { description: 'In whole units, such as "5.00".', oneOf: [{ type: string }, { type: number }] }
    Proposal:
      type: object
      required: [kind, customer]
      additionalProperties: false
      properties:
        key: { type: string, description: The agent's own idempotency key. }
        kind: { type: string, description: "refund, credit, plan_change, fee_waiver, or any other, which is held." }
        customer: { $ref: "#/components/schemas/ID" }
        invoice: { $ref: "#/components/schemas/ID" }
        lines: { type: array, items: { $ref: "#/components/schemas/ID" } }
        amount: { $ref: "#/components/schemas/Amount" }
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
        payout: { type: string }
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
        amount_cents: { type: integer }
        currency: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        settled: { type: boolean }
    Turn:
      type: object
      required: [thread, reply, calls, actions, model, ms]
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
