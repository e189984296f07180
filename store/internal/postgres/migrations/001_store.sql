-- Each row keeps its exact bytes, which the trail's hashes and the replay of the books are about. Columns for people
-- and for constraints are generated from those bytes, so the two can't disagree.

-- Every writer locks this row first.
CREATE TABLE head (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    revision bigint NOT NULL DEFAULT 0,
    halted text NOT NULL DEFAULT ''
);
INSERT INTO head DEFAULT VALUES;

CREATE TABLE shape (key bytea PRIMARY KEY, value bytea NOT NULL);

-- jsonb refuses an escaped NUL, which outside text can have.
CREATE FUNCTION doc(value bytea) RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN replace(convert_from(value, 'UTF8'), '\u0000', '\u0020')::jsonb;

-- A key of one part is that part after two bytes of length.
CREATE FUNCTION part(key bytea) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN encode(substring(key FROM 3), 'escape');

CREATE TABLE trail (
    LIKE shape INCLUDING ALL,
    n bigint GENERATED ALWAYS AS (part(key)::bigint) STORED UNIQUE CHECK (n > 0)
);

CREATE TABLE tree (LIKE shape INCLUDING ALL);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'rows can only be added to %', TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON trail FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON tree FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE actions (
    LIKE shape INCLUDING ALL,
    id text GENERATED ALWAYS AS (part(key)) STORED UNIQUE,
    customer text GENERATED ALWAYS AS (doc(value) ->> 'customer') STORED NOT NULL,
    status text GENERATED ALWAYS AS (doc(value) ->> 'status') STORED NOT NULL
        CHECK (status IN ('applied', 'held', 'blocked', 'rejected', 'expired')),
    amount_cents bigint GENERATED ALWAYS AS ((doc(value) ->> 'amount_cents')::bigint) STORED NOT NULL CHECK (amount_cents >= 0)
);

-- An action is paid once, by a record on the trail.
CREATE TABLE ledger (
    LIKE shape INCLUDING ALL,
    record bigint GENERATED ALWAYS AS (part(key)::bigint) STORED
        REFERENCES trail (n) DEFERRABLE INITIALLY DEFERRED,
    action text GENERATED ALWAYS AS (doc(value) ->> 'action') STORED NOT NULL UNIQUE
        REFERENCES actions (id) DEFERRABLE INITIALLY DEFERRED,
    customer text GENERATED ALWAYS AS (doc(value) ->> 'customer') STORED NOT NULL,
    kind text GENERATED ALWAYS AS (doc(value) ->> 'kind') STORED NOT NULL,
    amount_cents bigint GENERATED ALWAYS AS ((doc(value) ->> 'amount_cents')::bigint) STORED NOT NULL CHECK (amount_cents > 0),
    currency text GENERATED ALWAYS AS (doc(value) ->> 'currency') STORED NOT NULL CHECK (currency ~ '^[A-Z]{3}$')
);

CREATE TABLE queue (
    LIKE shape INCLUDING ALL,
    action text GENERATED ALWAYS AS (doc(value) #>> '{}') STORED NOT NULL UNIQUE
        REFERENCES actions (id) DEFERRABLE INITIALLY DEFERRED
);

CREATE TABLE outbox (
    LIKE shape INCLUDING ALL,
    action text GENERATED ALWAYS AS (doc(value) #>> '{}') STORED NOT NULL UNIQUE
        REFERENCES actions (id) DEFERRABLE INITIALLY DEFERRED
);

-- An invoice has a row for each import that changed it.
CREATE TABLE invoices (
    LIKE shape INCLUDING ALL,
    id text GENERATED ALWAYS AS (doc(value) ->> 'id') STORED NOT NULL,
    customer text GENERATED ALWAYS AS (doc(value) ->> 'customer') STORED NOT NULL,
    total_cents bigint GENERATED ALWAYS AS ((doc(value) ->> 'total_cents')::bigint) STORED NOT NULL CHECK (total_cents >= 0),
    currency text GENERATED ALWAYS AS (doc(value) ->> 'currency') STORED
);

CREATE TABLE reviewers (
    LIKE shape INCLUDING ALL,
    name text GENERATED ALWAYS AS (doc(value) ->> 'name') STORED NOT NULL,
    role text GENERATED ALWAYS AS (doc(value) ->> 'role') STORED NOT NULL CHECK (role IN ('trainee', 'reviewer', 'lead', 'auditor'))
);

CREATE TABLE meta (LIKE shape INCLUDING ALL);
CREATE TABLE checkpoint (LIKE shape INCLUDING ALL);
CREATE TABLE sides (LIKE shape INCLUDING ALL);
CREATE TABLE settings (LIKE shape INCLUDING ALL);
CREATE TABLE counters (LIKE shape INCLUDING ALL);
CREATE TABLE expiries (LIKE shape INCLUDING ALL);
CREATE TABLE parked (LIKE shape INCLUDING ALL);
CREATE TABLE keys (LIKE shape INCLUDING ALL);
CREATE TABLE requests (LIKE shape INCLUDING ALL);
CREATE TABLE stories (LIKE shape INCLUDING ALL);
CREATE TABLE accounts (LIKE shape INCLUDING ALL);
CREATE TABLE balances (LIKE shape INCLUDING ALL);
CREATE TABLE disputes (LIKE shape INCLUDING ALL);
CREATE TABLE grants (LIKE shape INCLUDING ALL);
CREATE TABLE handoffs (LIKE shape INCLUDING ALL);
CREATE TABLE open_handoffs (LIKE shape INCLUDING ALL);
CREATE TABLE context (LIKE shape INCLUDING ALL);
CREATE TABLE erasures (LIKE shape INCLUDING ALL);
CREATE TABLE tokens (LIKE shape INCLUDING ALL);
CREATE TABLE customers (LIKE shape INCLUDING ALL);
CREATE TABLE owners (LIKE shape INCLUDING ALL);
CREATE TABLE past_refunds (LIKE shape INCLUDING ALL);
CREATE TABLE genres (LIKE shape INCLUDING ALL);
CREATE TABLE tracks (LIKE shape INCLUDING ALL);
CREATE TABLE plans (LIKE shape INCLUDING ALL);
CREATE TABLE threads (LIKE shape INCLUDING ALL);
CREATE TABLE messages (LIKE shape INCLUDING ALL);
CREATE TABLE chat_counter (LIKE shape INCLUDING ALL);
CREATE TABLE marks (LIKE shape INCLUDING ALL);
DROP TABLE shape;

-- The planner's samples would keep personal text after it was erased.
ALTER TABLE sides ALTER value SET STATISTICS 0;
ALTER TABLE threads ALTER value SET STATISTICS 0;
ALTER TABLE messages ALTER value SET STATISTICS 0;

-- For reading with SQL.
CREATE VIEW records AS
    SELECT n, record ->> 'type' AS type, (record ->> 'at')::timestamptz AS at, record ->> 'actor' AS actor,
        record ->> 'customer' AS customer, record ->> 'action' AS action, record
    FROM trail, doc(value) AS record;
