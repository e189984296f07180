package postgres

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"countersign/store/internal/kv"
)

const channel = "countersign"

// Changed is closed when any host next writes. A notification is only a wake-up, and one can be lost, so the caller asks
// again after poll.
func (db *DB) Changed() (wake <-chan struct{}, poll time.Duration) {
	db.listening.Do(func() { go db.listen() })
	return db.bell.Next(), time.Second
}

func (db *DB) listen() {
	retry := time.NewTicker(200 * time.Millisecond)
	defer retry.Stop()
	for {
		if conn, err := db.connect(db.life); err == nil {
			for _, err = conn.Exec(db.life, "LISTEN "+channel); err == nil; _, err = conn.WaitForNotification(db.life) {
				db.bell.Ring()
			}
			_ = conn.Close(db.life)
		}
		select {
		case <-db.life.Done():
			return
		case <-retry.C:
		}
	}
}

// connect makes a connection outside the pool, for work that keeps one for long.
func (db *DB) connect(ctx context.Context) (*pgx.Conn, error) {
	config := db.pool.Config().ConnConfig
	config.RuntimeParams["lock_timeout"] = "0"
	conn, err := pgx.ConnectConfig(ctx, config)
	return conn, failed(err)
}

// jobs are the locks that this process holds, each on a connection of its own.
type jobs struct {
	mu    sync.Mutex
	conns map[*pgx.Conn]string
}

// Exclusive waits until no other process does the named job.
func (db *DB) Exclusive(ctx context.Context, job string) (release func(), err error) {
	conn, err := db.connect(ctx)
	if err != nil {
		return nil, err
	}
	release = func() {
		db.jobs.mu.Lock()
		defer db.jobs.mu.Unlock()
		delete(db.jobs.conns, conn)
		_ = conn.Close(db.life)
	}
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext($1), hashtext($2))", channel, job); err != nil {
		release()
		return nil, cmp.Or(ctx.Err(), failed(err))
	}
	db.jobs.mu.Lock()
	defer db.jobs.mu.Unlock()
	if db.jobs.conns == nil {
		db.jobs.conns = map[*pgx.Conn]string{}
	}
	db.jobs.conns[conn] = job
	return release, nil
}

// held fails if a lock has gone with its connection, as in a restart, since another process may have the job by now.
func (j *jobs) held(ctx context.Context) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	for conn, job := range j.conns {
		if conn.Ping(ctx) != nil {
			return kv.Errorf(kv.ErrUnavailable, "the connection to the database was lost during %s: run it again", job)
		}
	}
	return nil
}
