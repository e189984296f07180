package httpd

import (
	"cmp"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"countersign/guard"
	"countersign/store"
)

// metrics has what this server has counted. No label comes from a caller.
type metrics struct {
	handler            http.Handler
	requests, verdicts *prometheus.CounterVec
	turns              prometheus.Histogram
}

func newMetrics(gate *guard.Gate) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(backlog{gate}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	m := &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "countersign_http_requests_total", Help: "Requests answered by this server.",
		}, []string{"route", "status"}),
		verdicts: add.NewCounterVec(prometheus.CounterOpts{
			Name: "countersign_verdicts_total", Help: "The gate's verdicts on what was proposed through this server's routes.",
		}, []string{"verdict"}),
		turns: add.NewHistogram(prometheus.HistogramOpts{
			Name: "countersign_turn_seconds", Help: "How long a turn of chat took.", Buckets: prometheus.ExponentialBuckets(0.01, 2.5, 11),
		}),
	}
	for _, verdict := range []store.Status{store.Applied, store.Held, store.Blocked} {
		m.verdicts.WithLabelValues(string(verdict))
	}
	return m
}

func (m *metrics) admitted(a store.Action) { m.verdicts.WithLabelValues(string(a.Status)).Inc() }

// backlog is read from the store at each scrape, so every server gives the same figures.
type backlog struct{ gate *guard.Gate }

func (b backlog) Describe(chan<- *prometheus.Desc) {}

func (b backlog) Collect(out chan<- prometheus.Metric) {
	gauge := func(name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("countersign_"+name, help, nil, nil), prometheus.GaugeValue, value)
	}
	const up = "1 if the store can be read."
	o, err := b.gate.Overview("")
	oldest, oldestErr := b.gate.OldestHold()
	if err != nil || oldestErr != nil {
		gauge("store_up", up, 0)
		return
	}
	now := b.gate.Now()
	gauge("store_up", up, 1)
	gauge("backlog_holds", "Holds that are waiting for a person.", float64(o.Holds))
	gauge("backlog_handoffs", "Conversations that are waiting for a person.", float64(o.Handoffs))
	gauge("backlog_payouts", "Applied actions that the billing system still owes.", float64(o.Payouts))
	gauge("oldest_hold_seconds", "The age of the hold that will expire first, or 0.", now.Sub(cmp.Or(oldest, now)).Seconds())
	gauge("trail_records", "The length of the trail.", float64(o.Records))
}
