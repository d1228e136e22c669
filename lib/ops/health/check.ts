import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { causeOf, type Findings, type GateResult, judge, notApplicable } from '@/lib/workflow/gate-result'

export interface CheckResult extends GateResult {
  group: 'system' | 'services' | 'content' | 'gates'
  note?: Phrase
}

/** `absent` is for an optional part that is not set up, which is no failure. */
export type Proof = (Findings & { note?: Phrase }) | { absent: Phrase }

export interface Check extends Pick<CheckResult, 'id' | 'title' | 'group'> {
  /** Most do. */
  needsDatabase?: false
  prove(context: { hasDatabase: boolean; signal: AbortSignal }): Promise<Proof>
}

const LIMIT_SECONDS = 45

const NO_DATABASE: Phrase = { en: 'It needs the database.', zh: '此项需要数据库。' }
const TOO_SLOW: Phrase = {
  en: `It did not finish within ${LIMIT_SECONDS} s.`,
  zh: `未能在 ${LIMIT_SECONDS} 秒内完成。`,
}

/** Never rejects and never hangs, so that one check cannot hide the others. */
export async function runCheck(check: Check, hasDatabase: boolean): Promise<CheckResult> {
  const { group } = check
  const limit = new AbortController()
  const timer = setTimeout(() => limit.abort(), LIMIT_SECONDS * 1000)
  const tooSlow = new Promise<never>((_, reject) =>
    limit.signal.addEventListener('abort', () => reject(new AppError('timeout', TOO_SLOW))),
  )
  try {
    if (check.needsDatabase !== false && !hasDatabase) return couldNotRun(check, NO_DATABASE)
    const proof = await Promise.race([check.prove({ hasDatabase, signal: limit.signal }), tooSlow])
    if ('absent' in proof) return { ...notApplicable(check), group, note: proof.absent }
    return { ...judge(check, proof), group, ...(proof.note && { note: proof.note }) }
  } catch (error) {
    return couldNotRun(check, causeOf(error))
  } finally {
    clearTimeout(timer)
  }
}

export function couldNotRun(check: Check, cause: Phrase): CheckResult {
  return { ...judge(check, { checked: 0, failures: [], faults: [cause] }), group: check.group }
}
