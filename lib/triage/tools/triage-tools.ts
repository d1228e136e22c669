import { z } from 'zod'
import { AppError, isAppError } from '@/lib/base/errors'
import { FINDINGS } from '@/lib/base/finding'
import { LANGUAGES } from '@/lib/base/language'
import { defineTool, parts, type Tool } from '@/lib/engine/plugins/tool'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { canonicalId, readSubject } from '@/lib/evidence/model/ids'
import { RATINGS } from '@/lib/evidence/model/typed-facts'
import { getTimeZone } from '@/lib/platform/settings/settings'
import {
  openCase,
  refreshIntelligence,
  reopenCase,
  setNotice,
  WORKFLOW,
} from '@/lib/triage/cases/change-case'
import { compareInventories } from '@/lib/triage/cases/compare'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { loadCase } from '@/lib/triage/cases/load-case'
import { TOPICS } from '@/lib/triage/rules/case'
import { readFacts } from '@/lib/triage/rules/entered'
import { allHosts } from '@/lib/triage/rules/units'
import { assess, LEVELS } from '@/lib/triage/rules/verdict/assess'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { summarize } from '@/lib/triage/rules/wording/summary'
import { carrySearches } from '@/lib/triage/searches/record-search'
import { addModelSummary } from './model-summary'

const none = z.object({})
const lang = z.enum(LANGUAGES).nullish()
const BOOLEANS = ['true', 'false']

const INTELLIGENCE_OUTPUTS: Tool['outputs'] = {
  ...parts('id', 'lookedUpAt', 'kev', 'kevEntry', 'sources', 'record', 'record.title', 'record.description'),
  ...parts(
    'record.publishedAt',
    'record.scores',
    'record.products',
    'record.weaknesses',
    'record.references',
  ),
  ...parts('epss', 'aliases', 'listings', 'disagreements', 'claims'),
  'record.state': ['PUBLISHED', 'REJECTED', 'RESERVED'],
}

/** It needs no run, so agents use it too. */
export const LOOK_UP_TOOL = {
  name: 'intel.look_up',
  description: { en: 'Asks the intelligence sources about one vulnerability.', zh: '向情报源查询一个漏洞。' },
  args: z.object({ vulnerability_id: z.string() }),
  outputs: INTELLIGENCE_OUTPUTS,
  run: ({ vulnerability_id: id }: { vulnerability_id: string }) => lookUp(canonicalId(id)),
}

export const TRIAGE_TOOLS: Tool[] = [
  defineTool(LOOK_UP_TOOL),
  defineTool({
    name: 'triage.read_input',
    description: { en: 'Finds the vulnerability ids in a text.', zh: '识别文本中的漏洞编号。' },
    // `lang` is checked here so that a wrong one fails the run before anyone has answered.
    args: z.object({ text: z.string(), lang }),
    outputs: { kind: ['id', 'several', 'text'], ...parts('ids', 'name', 'malformed') },
    run: ({ text }) => readSubject(text),
  }),
  defineTool({
    name: 'triage.open',
    description: {
      en: 'Opens this run’s triage. A flaw with no id gets a local one.',
      zh: '为本次运行建立排查。没有编号的漏洞会获得本地编号。',
    },
    args: z.object({
      text: z.string(),
      vulnerability_id: z.string().nullish(),
      facts: z.unknown().optional(),
      earlierRunId: z.string().nullish(),
    }),
    outputs: parts('id'),
    async run({ text, vulnerability_id: chosen, facts, earlierRunId }, { runId }) {
      if (earlierRunId) {
        const id = await reopenCase(runId, earlierRunId)
        await carrySearches(runId, earlierRunId)
        return { id }
      }
      const typed = readFacts(facts ?? {})
      if (chosen) return { id: await openCase(runId, { id: canonicalId(chosen), name: null }, typed) }
      const { ids, name } = readSubject(text)
      if (ids.length <= 1) return { id: await openCase(runId, { id: ids[0] ?? null, name }, typed) }
      throw new AppError('several-ids', {
        en: `The text names ${ids.join(', ')}, and none was chosen. Start a triage for each.`,
        zh: `输入中有 ${ids.join('、')}，但未选择其中任何一个。请分别发起排查。`,
      })
    },
  }),
  defineTool({
    name: 'triage.read_notice',
    description: { en: 'Records the notice behind the triage.', zh: '记录本次排查所依据的通知。' },
    args: z.object({ notice: z.unknown().optional() }),
    outputs: { ...parts('issuer', 'title', 'number', 'deadline'), rating: RATINGS, exploited: BOOLEANS },
    run: ({ notice }, { runId }) => setNotice(WORKFLOW, runId, notice),
  }),
  defineTool({
    name: 'triage.look_up',
    description: {
      en: 'Looks up the triage’s vulnerability and keeps the result.',
      zh: '查询本次排查的漏洞情报并留存。',
    },
    args: none,
    outputs: INTELLIGENCE_OUTPUTS,
    run: (_, { runId }) => refreshIntelligence(WORKFLOW, runId),
  }),
  defineTool({
    name: 'triage.match_assets',
    description: {
      en: 'Matches inventories against the vulnerability, and fills the host table.',
      zh: '比对资产台账，并填入主机表。',
    },
    args: z.object({ inventoryId: z.string().nullish(), inventoryIds: z.array(z.string()).nullish() }),
    outputs: { status: ['matched', 'no_inventory'], ...parts('message', 'counts') },
    async run({ inventoryId, inventoryIds }, { runId }) {
      const ids = [...(inventoryId ? [inventoryId] : []), ...(inventoryIds ?? [])]
      if (ids.length === 0) {
        return {
          status: 'no_inventory',
          message: 'There is no asset inventory, so nothing was matched or ruled out.',
        }
      }
      await compareInventories(WORKFLOW, runId, ids)
      const triage = await loadCase(runId)
      const message =
        triage.comparison?.caveat?.en ?? 'An inventory may be incomplete, so it rules nothing out.'
      return { status: 'matched', message, counts: countHosts(allHosts(triage)) }
    },
  }),
  defineTool({
    name: 'triage.build_guidance',
    description: { en: 'Says what to check for each question.', zh: '为每个问题生成核查指引。' },
    args: none,
    outputs: parts(...TOPICS),
    run: async (_, { runId }) => loadGuidance(await loadCase(runId)),
  }),
  defineTool({
    name: 'triage.collect',
    description: {
      en: 'Reads answers, hosts and sources together into facts.',
      zh: '综合回答、主机表和情报，得出各项事实。',
    },
    args: none,
    outputs: {
      affected: FINDINGS,
      exposed: FINDINGS,
      attacked: FINDINGS,
      compromised: FINDINGS,
      remediation: ['fixed', 'mitigated', 'open', 'unknown'],
      exploited: FINDINGS,
      severe: FINDINGS,
    },
    run: async (_, { runId }) => assess(await loadCase(runId)).facts,
  }),
  defineTool({
    name: 'triage.verdict',
    description: {
      en: 'Rates the risk, counting what is unknown at its worst.',
      zh: '研判风险等级，未知项按最不利情形计。',
    },
    args: none,
    outputs: {
      status: ['affected', 'not_affected', 'fixed', 'under_investigation'],
      level: LEVELS,
      bestCase: LEVELS,
      incident: BOOLEANS,
      ...parts('unconfirmed', 'decisive'),
    },
    run: async (_, { runId }) => assess(await loadCase(runId)).verdict,
  }),
  defineTool({
    name: 'triage.summary',
    description: { en: 'Puts the verdict into a sentence or two.', zh: '将研判结论写成摘要。' },
    args: z.object({ lang }),
    async run({ lang: wanted }, context) {
      const [timeZone, triage] = await Promise.all([getTimeZone(), loadCase(context.runId)])
      const language = wanted ?? 'zh'
      const plain = summarize(triage, { language, timeZone, asOf: new Date().toISOString() })
      await addModelSummary(triage, plain, language, context)
      return plain
    },
  }),
]

/** Only a trial that turns out to need a triage gets one, so that `triage.open` can be tried too. */
export async function openScratchTriage(
  { runId, subject }: { runId: string; subject: string },
  error: unknown,
): Promise<boolean> {
  if (!isAppError(error) || error.code !== 'no-triage') return false
  const read = subject.trim() ? readSubject(subject) : null
  if (!read || read.ids.length > 1) {
    throw new AppError('subject-needed', {
      en: 'This works on a triage. Give one vulnerability id or name as the subject, and it gets a scratch one.',
      zh: '此操作需要一次排查。请提供一个漏洞编号或名称作为对象，系统会为其建立临时排查。',
    })
  }
  await openCase(runId, { id: read.ids[0] ?? null, name: read.name })
  await refreshIntelligence(WORKFLOW, runId)
  return true
}
