import { blockText, type ReportModel } from '@/lib/report/document/model'
import { LEVELS, type Level } from '@/lib/triage/rules/verdict'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'

export interface PrintedLevel {
  level: Level
  provisional: boolean
}

const LEVEL_CLAUSE = /风险等级(暂定)?为(.)|the risk level is (provisionally )?(\w+)/

/**
 * The level that a written report gives in its opening. Assessing its triage again would give today's,
 * which a new release's rules may have changed. Typed text comes after the conclusion, so the first counts.
 */
export function readPrintedLevel({ body: [opening] }: ReportModel): PrintedLevel | null {
  const [, zhDoubt, zh, enDoubt, en] = (opening && LEVEL_CLAUSE.exec(blockText(opening))) ?? []
  const level = LEVELS.find((each) => LEVEL_NAMES[each].zh === zh || LEVEL_NAMES[each].en === en)
  return level ? { level, provisional: Boolean(zhDoubt ?? enDoubt) } : null
}
