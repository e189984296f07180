-- A currency may carry its number of decimals, as in PKR/2.
ALTER TABLE ledger DROP CONSTRAINT ledger_currency_check,
    ADD CONSTRAINT ledger_currency_check CHECK (currency ~ '^[A-Z]{3}(/[0-9])?$');

-- Gives a new table or view the owner and the grants of an older one, so that every role keeps the access that it had.
CREATE PROCEDURE share_like(new regclass, old regclass) LANGUAGE plpgsql AS $$
DECLARE given record;
BEGIN
    FOR given IN SELECT acl.* FROM pg_class, aclexplode(relacl) AS acl WHERE oid = old LOOP
        EXECUTE format('GRANT %s ON %s TO %s', given.privilege_type, new,
            CASE given.grantee WHEN 0 THEN 'PUBLIC' ELSE given.grantee::regrole::text END);
    END LOOP;
    EXECUTE format('ALTER TABLE %s OWNER TO %s', new, (SELECT relowner::regrole FROM pg_class WHERE oid = old));
END $$;
