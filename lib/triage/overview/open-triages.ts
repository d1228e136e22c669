import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'

/**
 * Real runs `r` that are active or have an open question, with their triage `t`. One that is waiting for its
 * id to be chosen has no triage yet. It starts from what is open, so that finished runs are not read.
 */
export const OPEN_TRIAGES = `(
    SELECT id, "createdAt", version, purpose, "workflowId" FROM "Run" WHERE status IN ('queued', 'running', 'waiting')
    UNION ALL
    SELECT id, "createdAt", version, purpose, "workflowId" FROM "Run" WHERE id = ANY(ARRAY(
      SELECT "runId" FROM "Question" WHERE state = 'open'
      EXCEPT SELECT id FROM "Run" WHERE status IN ('queued', 'running', 'waiting')))
  ) r LEFT JOIN "Triage" t ON t."runId" = r.id`

/** The condition that goes with `OPEN_TRIAGES`. */
export const IS_TRIAGE = `r.purpose = 'real' AND (t."runId" IS NOT NULL OR r."workflowId" = '${VULN_TRIAGE}')`
