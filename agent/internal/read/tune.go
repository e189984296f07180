package read

var tune = struct {
	passes, epasses                                                                               int
	near, claim, plain, bias, idf, enough                                                         float32
	rate, unseen, caution, erate, eweight, sure, write, yield, quote, power, twin, head, ecaution float32
}{5, 6, 0.1, 2, 0.92, 0.3, 5, 16, 7, 1, 0.8, 3, 0.5,
	0.5, 0.75, 0.15, 0.3, 1, 0.5, 0.55, 1}
