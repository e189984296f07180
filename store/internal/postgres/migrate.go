package postgres

import (
	"embed"
	"fmt"

	"github.com/jackc/pgx/v5"

	"countersign/store/internal/kv"
)

// The files run in the order of their names, and schema_version counts those that have. A released one is never edited:
// a change is the next file. A plain table needs none, since addTables makes it.
//
//go:embed migrations/*.sql
var migrations embed.FS

const missingTables = "SELECT array(SELECT name FROM unnest($1::text[]) AS name WHERE to_regclass(quote_ident(name)) IS NULL)"

// Prepare brings the tables of an existing store up to this build's. If they are, it needs no right to change them.
func (db *DB) Prepare() error {
	var version int
	var missing []string
	err := db.ask("SELECT version, ("+missingTables+") FROM schema_version", []any{db.tables}, &version, &missing)
	if known, _ := migrations.ReadDir("migrations"); err != nil || version == len(known) && len(missing) == 0 {
		return err
	}
	return db.migrate()
}

// migrate makes or upgrades the tables, all or nothing.
func (db *DB) migrate() error {
	conn, err := db.connect(db.life)
	if err != nil {
		return err
	}
	defer conn.Close(db.life)
	known, _ := migrations.ReadDir("migrations")
	var version int
	err = pgx.BeginFunc(db.life, conn, func(tx pgx.Tx) error {
		if version, err = db.lockVersion(tx); err != nil || version > len(known) {
			return err
		}
		for _, file := range known[version:] {
			sql, _ := migrations.ReadFile("migrations/" + file.Name())
			if _, err := tx.Exec(db.life, string(sql)); err != nil {
				return err
			}
		}
		if err := db.addTables(tx); err != nil {
			return err
		}
		_, err := tx.Exec(db.life, "UPDATE schema_version SET version = $1", len(known))
		return err
	})
	if answer, ok := refusal(err); ok && answer.Code == insufficientPrivilege && version > 0 {
		return fmt.Errorf("this console has to upgrade the database's tables, and this role may not (%s): "+
			"run any command once as their owner", answer.Message)
	} else if version > len(known) {
		return kv.Errorf(kv.ErrNewer, "the database's tables have version %d and this console knows up to %d: upgrade the console",
			version, len(known))
	}
	return failed(err)
}

// lockVersion waits for any other host that is migrating, and returns the number of files that have run.
func (db *DB) lockVersion(tx pgx.Tx) (version int, err error) {
	// IF NOT EXISTS would ask for the right to create, which using a schema doesn't take.
	if _, err := tx.Exec(db.life, `SELECT pg_advisory_xact_lock(hashtext('countersign'), 0);
		DO $$ BEGIN
			IF current_schema() IS NULL THEN CREATE SCHEMA countersign; END IF;
			IF to_regclass('schema_version') IS NULL THEN CREATE TABLE schema_version AS SELECT 0 AS version; END IF;
		END $$`); err != nil {
		return 0, err
	}
	err = tx.QueryRow(db.life, "SELECT version FROM schema_version").Scan(&version)
	return version, err
}

// addTables makes each table that the store declares and the database lacks.
func (db *DB) addTables(tx pgx.Tx) error {
	var missing []string
	if err := tx.QueryRow(db.life, missingTables, db.tables).Scan(&missing); err != nil {
		return err
	}
	for _, name := range missing {
		// The planner's samples would keep personal text after it was erased.
		if _, err := tx.Exec(db.life, fmt.Sprintf(`CREATE TABLE %[1]s (key bytea PRIMARY KEY, value bytea NOT NULL);
			ALTER TABLE %[1]s ALTER key SET STATISTICS 0, ALTER value SET STATISTICS 0;
			CALL share_like('%[1]s', 'sides')`, quoted(name))); err != nil {
			return err
		}
	}
	return nil
}
