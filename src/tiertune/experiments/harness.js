// Runs any k6 script's default function under tiertune's load shape, and counts only the measured period.
import { sleep } from 'k6';
import execution from 'k6/execution';
import * as script from './script.js';

const settings = JSON.parse(open('./settings.json'));
const MEASURED = '{phase:measured}';
const METRICS = ['http_req_duration', 'http_req_blocked', 'http_req_failed', 'http_reqs', 'iterations'];
const shape = settings.rate
  ? { executor: 'constant-arrival-rate', rate: settings.rate, preAllocatedVUs: settings.users, maxVUs: settings.users }
  : { executor: 'constant-vus', vus: settings.users };
// The script's own load shape would lift the bounds.
const { vus, duration, iterations, stages, ...own } = script.options || {};

export const options = {
  ...own,
  scenarios: { load: { ...shape, duration: `${Math.ceil(settings.total * 1000)}ms`, gracefulStop: '20s' } },
  // A threshold, even an empty one, is how k6 is told to keep a tagged part of a metric.
  thresholds: Object.fromEntries(METRICS.map((name) => [name + MEASURED, []])),
  summaryTrendStats: ['avg', 'p(50)', 'p(95)', 'p(99)', 'max'],
  systemTags: [],
  noConnectionReuse: !settings.keep_alive,
  insecureSkipTLSVerify: settings.self_signed || own.insecureSkipTLSVerify,
};

export function setup() {
  const data = script.setup ? script.setup() : null;
  return { data, start: Math.max(settings.start * 1000, Date.now() + 500) };
}

export function teardown({ data }) {
  if (script.teardown) script.teardown(data);
}

export default function ({ data, start }) {
  const elapsed = (Date.now() - start) / 1000;
  execution.vu.metrics.tags.phase = elapsed >= 0 && elapsed < settings.seconds ? 'measured' : 'outside';
  script.default(data);
  if (settings.think) sleep(settings.think * (0.5 + Math.random()));
}

export function handleSummary({ metrics }) {
  const measured = (name) => metrics[name + MEASURED].values;
  const summary = {
    requests: measured('http_reqs').count,
    errors: measured('http_req_failed').passes,
    // k6 tags nothing that it drops, so this is what the schedule asked for, less what began.
    dropped: metrics.dropped_iterations?.values.count
      ? Math.max(0, Math.round(settings.rate * settings.seconds) - measured('iterations').count)
      : 0,
    latency_ms: measured('http_req_duration'),
    connect_ms: measured('http_req_blocked').avg,
  };
  return { 'summary.json': JSON.stringify(summary) };
}
