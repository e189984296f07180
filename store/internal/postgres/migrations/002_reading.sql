-- A currency may carry its number of decimals, as in PKR/2.
ALTER TABLE ledger DROP CONSTRAINT ledger_currency_check,
    ADD CONSTRAINT ledger_currency_check CHECK (currency ~ '^[A-Z]{3}(/[0-9])?$');
