/** Every code that is thrown, by kind. A kind gives the API its status and the command its exit code. */
// biome-ignore format: one code a line would take ten screens
export const ERRORS = {
  malformed: { status: 400, codes: [
    'backup-damaged', 'call-cut-off', 'call-unreadable', 'cannot-listen', 'cannot-write', 'damaged-file',
    'database-unfit', 'invalid-environment', 'invalid-json', 'invalid-upload', 'invalid-url', 'not-a-backup',
    'notice-damaged', 'unreadable-file', 'unsupported-encoding', 'unusable-home', 'usage',
  ] },
  unauthenticated: { status: 401, codes: [
    'unauthenticated', 'wrong-credentials',
  ] },
  forbidden: { status: 403, codes: [
    'address-not-allowed', 'cross-origin', 'forbidden', 'mcp-stdio-off', 'not-assignee', 'not-on-link',
    'own-report', 'secret-host-not-allowed', 'secret-redirected', 'too-many-tries', 'wrong-setup-code',
  ] },
  'not-found': { status: 404, codes: [
    'attachment-not-found', 'channel-not-found', 'conversation-not-found', 'delivery-not-found', 'device-not-found',
    'edition-not-found', 'file-not-found', 'file-unreadable', 'flag-not-found', 'flaw-not-found',
    'group-not-found', 'inventory-not-found', 'link-not-found', 'mcp-server-not-found', 'model-not-found',
    'no-record-to-match', 'no-triage', 'node-not-found', 'nothing-to-back-up', 'notice-not-found',
    'path-not-found', 'proposal-not-found', 'question-not-found', 'reference-not-found', 'report-not-found',
    'resource-not-found', 'revision-not-found', 'route-not-found', 'rules-not-found', 'run-not-found',
    'secret-not-found', 'skill-not-found', 'sources-unavailable', 'statement-not-found', 'step-not-found', 'table-not-found',
    'search-not-found', 'template-not-found',
    'tool-not-found', 'trigger-not-found', 'unit-not-found', 'unit-not-in-triage', 'unknown-tool',
    'user-not-found', 'vulnerability-not-found', 'workflow-not-found',
  ] },
  conflict: { status: 409, codes: [
    'alias-changed', 'already-answered', 'already-issued', 'already-set-up', 'ambiguous-workflow', 'archived',
    'backup-too-new', 'built-in', 'changed-since', 'child-cancelled', 'child-run', 'database-in-use',
    'database-not-empty', 'database-not-ours', 'database-too-new', 'edition-changed', 'file-exists',
    'group-exists', 'group-in-use', 'held', 'history-incomplete', 'hosts-changed', 'inventory-unmatched',
    'last-admin', 'link-closed', 'link-expired', 'link-revoked', 'link-used', 'migration-edited', 'model-exists',
    'no-channel', 'nobody-to-remind', 'not-a-finding', 'not-a-webhook', 'not-failed', 'not-published',
    'not-asked', 'nothing-open', 'nothing-to-ask', 'nothing-to-confirm', 'nothing-to-retry', 'notice-not-sent',
    'notice-unconfirmed', 'number-taken', 'offline', 'overlap', 'port-in-use', 'proposal-decided', 'proposal-not-pending',
    'proposal-outdated', 'proposals-changed', 'question-closed', 'question-superseded', 'report-outdated',
    'rules-changed', 'run-ended', 'same-failure', 'skill-changed', 'skill-exists', 'stale-revision',
    'too-many-steps', 'trigger-disabled', 'turn-running', 'unit-has-findings', 'unit-name-taken',
    'user-deactivated', 'user-exists', 'wrong-state',
  ] },
  'too-large': { status: 413, codes: [
    'archive-too-deep', 'archive-too-large', 'code-call-limit', 'code-depth-limit', 'code-folder-limit',
    'code-memory-limit', 'code-print-limit', 'code-process-limit', 'code-recursion-limit', 'code-size-limit',
    'code-too-large', 'conditions-too-deep', 'edit-too-large', 'file-too-large', 'input-too-large',
    'message-too-long', 'model-reply-too-large', 'nested-too-deep', 'notice-too-large', 'output-too-large',
    'prompt-too-long', 'response-too-large', 'text-too-long', 'too-deep', 'too-large', 'too-many-calls',
    'too-many-cells', 'too-many-components', 'too-many-files', 'too-many-hosts', 'too-many-runs',
    'too-many-tools', 'too-many-triggers', 'too-many-units', 'too-many-values', 'too-much-memory', 'too-slow',
    'trigger-too-large', 'upload-too-large', 'value-too-deep', 'value-too-large', 'workflow-too-large',
  ] },
  invalid: { status: 422, codes: [
    'ambiguous-date', 'ambiguous-edge', 'ambiguous-host', 'ambiguous-text', 'answer-contradicts-hosts',
    'asset-file', 'code-bad-outputs', 'code-crashed', 'code-error', 'comment-needed', 'conflicting-status',
    'context-window-needed', 'duplicate-edge', 'duplicate-node', 'edit-id-reused', 'empty-file',
    'empty-subject', 'empty-text', 'encrypted-archive', 'encrypted-file', 'file-empty', 'file-unsupported',
    'filter-failed', 'fixed-but-vulnerable', 'fixed-in-future', 'form-of-another-triage',
    'form-of-another-notice', 'form-of-another-unit', 'form-outdated', 'form-repeated', 'form-untouched',
    'form-withdraws-risk', 'gates-failed', 'header-needed', 'id-not-in-text',
    'idempotency-key-reused', 'import-failed', 'inline-key', 'invalid-answer', 'invalid-arguments',
    'invalid-catalog', 'invalid-cve-record', 'invalid-date', 'invalid-dates', 'invalid-definition',
    'invalid-facts', 'invalid-form', 'invalid-header', 'invalid-hosts', 'invalid-input',
    'invalid-kev-catalog', 'invalid-mapping', 'invalid-method', 'invalid-notice', 'invalid-op',
    'invalid-options', 'invalid-password', 'invalid-record', 'invalid-schema', 'invalid-skill',
    'invalid-trigger', 'invalid-units', 'invalid-wait', 'invalid-xml', 'justification-needed', 'key-needed',
    'key-needed-again', 'key-of-another-host', 'logic-undecided', 'malformed-id', 'matched-host-removed',
    'missing-host', 'missing-host-column', 'missing-status', 'missing-value', 'needs-account', 'no-host-rows',
    'no-inventory-columns', 'no-unit', 'no-vulnerability', 'not-a-condition', 'not-a-form',
    'not-a-host-sheet', 'not-a-list', 'not-a-table',
    'not-a-log', 'not-an-inventory', 'not-text', 'not-the-first', 'notice-empty',
    'notice-encrypted', 'notice-scanned', 'notice-unsupported', 'old-office-file', 'ragged-row',
    'reason-needed', 'reply-not-json', 'reply-off-schema', 'report-incomplete', 'row-above-header',
    'row-changed', 'row-gone', 'row-repeated', 'secret-misused', 'several-ids', 'sheet-of-another-triage',
    'similar-host', 'status-left-out', 'subject-needed', 'summary-refused', 'syntax-error', 'template-failed',
    'template-not-filled', 'value-not-escaped',
    'test-run', 'text-not-found', 'trial-cannot-wait', 'unclosed-quote', 'unknown-assignee', 'unknown-edge',
    'unknown-exposure', 'unknown-node', 'unknown-question', 'unknown-revision', 'unknown-status',
    'unknown-unit', 'unsupported-node-type', 'unsupported-trigger', 'unusable-folder', 'unusable-plan',
  ] },
  unavailable: { status: 503, codes: [
    'address-not-checked', 'backup-failed', 'cannot-decrypt', 'database-unreachable', 'device-failed', 'empty-reply',
    'http-sign-in', 'http-status', 'invalid-redirect', 'mcp-key-refused', 'mcp-tool-failed',
    'mcp-unreachable', 'migration-failed', 'model-declined', 'model-failed', 'model-key-refused',
    'model-rate-limited', 'model-redirected', 'model-reply-unreadable', 'model-request-refused',
    'model-stream-broken', 'model-timeout', 'model-tools-refused', 'model-unreachable',
    'model-window-smaller', 'no-model', 'no-pdf', 'not-built', 'not-delivered', 'postgres-failed',
    'postgres-not-found', 'python-unavailable', 'rate-limited', 'reply-cut-off', 'reply-is-call',
    'request-failed', 'response-unreadable', 'restore-failed', 'restore-running', 'source-unavailable',
    'step-failed', 'stored-damaged', 'stored-too-new', 'summary-unusable', 'timeout', 'too-busy',
    'too-many-redirects', 'tool-failed', 'window-not-reported',
  ] },
} as const

/** These have no status: a step, a turn, a page or the server itself reports them. */
// biome-ignore format: as above
export const REPORTED_CODES = [
  'call-declined', 'call-not-run', 'call-unfinished', 'compaction-failed', 'disk-full', 'gate-fault',
  'gate-red', 'internal', 'join-can-stall', 'join-conflict', 'name-needed', 'no-matching-edge', 'not-found',
  'not-ready', 'reported-failure', 'starting', 'turn-interrupted', 'unreachable', 'unsaved', 'worker-lost',
] as const

export type ErrorKind = keyof typeof ERRORS
export type CodeOf<Kind extends ErrorKind> = (typeof ERRORS)[Kind]['codes'][number]
export type ErrorCode = CodeOf<ErrorKind> | (typeof REPORTED_CODES)[number]
