import { createHash } from 'node:crypto'
import type { Language, Phrase } from '@/lib/base/language'
import { COMMA, join, linesOf, type Maybe, present, typed } from '@/lib/base/text'
import { rangesOf } from '@/lib/evidence/model/describe-ranges'
import type { Host, TriageCase, UnitCase } from '@/lib/triage/rules/case'
import { countHosts, hostCount } from '@/lib/triage/rules/wording/host-counts'
import { listPublishedProducts, publicId, weaknessOf } from '@/lib/triage/rules/wording/known'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'
import {
  type AskedForm,
  type FlawIdentity,
  type FormIdentity,
  type FormRow,
  type LaidRow,
  layRows,
} from './layout'
import { FINDING_WORDS, STATUS_WORDS } from './words'

// What a form says, as plain values that the pool lays out.

export interface FormContent extends FormIdentity {
  language: Language
  title: string
  due: string | null
  flaws: { flaw: FlawContent; record: string; hosts: KnownHost[] }[]
}

/** The same for every unit. */
export interface FlawContent extends FlawIdentity {
  /** Its label with its ids, for the first sheet. */
  caption: string
  versions: string
  fixedIn: string
  conditions: string
  rows: (FormRow & { prompt: string; hint: string; choices: string[] })[]
}

interface KnownHost extends Pick<Host, 'system' | 'host' | 'ip' | 'product'> {
  record: string
}

/** A record's ranges beyond this are pointed to, where the notice gives its own. */
const LONG_RANGES = 400
/** A cell holds 32,767 characters. */
const LONGEST_RANGES = 30_000

/** It changes when an answer would no longer be to the same question. A new name or fix does not do that. */
export function digestBasis({ id, facts }: Pick<TriageCase, 'id' | 'facts'>): string {
  const asked = [
    id,
    ...[facts.alias, facts.product, facts.versions, facts.unaffected, facts.conditions].map(typed),
  ]
  return createHash('sha256').update(JSON.stringify(asked)).digest('hex').slice(0, 16)
}

/** Of the hosts that a form lists, by which it is known whether they are still those at risk. */
export function digestHosts(hosts: Pick<Host, 'host' | 'ip'>[]): string {
  const names = hosts.map(({ host, ip }) => `${host} ${ip}`).sort()
  return createHash('sha256').update(JSON.stringify(names)).digest('hex').slice(0, 16)
}

export function describeFlaw(
  { runId, triage, ids, number }: { runId: string; triage: TriageCase; ids: string[]; number: number },
  asked: AskedForm[],
  language: Language,
): FlawContent {
  const name = vulnerabilityName(triage)[language]
  const allIds = [...new Set(present([publicId(triage), ...ids]))]
  const products = listPublishedProducts(triage)
  const fixedIn =
    triage.facts.fixedIn?.trim() || [...new Set(products.flatMap((each) => each.fixedIn))].join('\n')
  const label = `${number}. ${name}`
  const caption = [label, ...allIds.filter((id) => !name.includes(id))].join('\n')
  return {
    runId,
    basis: digestBasis(triage),
    label,
    caption,
    names: [...allIds, name, String(number), caption],
    versions: describeVersions(triage, language),
    fixedIn,
    conditions: triage.facts.conditions ?? '',
    rows: layRows(asked, language).map((row) => ({
      label: row.label,
      keys: row.keys,
      prompt: row.form.prompt[language],
      hint: join(listHints(row, triage), { en: '\n', zh: '\n' })[language],
      choices: listChoices(row).map((choice) => choice[language]),
    })),
  }
}

/** Hosts are held against the notice's ranges and the record's, so a unit is shown both. */
function describeVersions(triage: TriageCase, language: Language): string {
  const given = [...linesOf(triage.facts.product), ...linesOf(triage.facts.versions)].map(({ zh }) => zh)
  const ranges = listPublishedProducts(triage).map(
    (product) => `${product.name} ${rangesOf(product)[language]}`,
  )
  const published = [...new Set(ranges)].join('\n')
  const isGiven = typed(triage.facts.versions) !== null
  const record =
    published.length > (isGiven ? LONG_RANGES : LONGEST_RANGES)
      ? { en: `See the record of ${triage.id} for more.`, zh: `其余范围见${triage.id}的公开记录。` }
      : { en: `Public record: ${published}`, zh: `公开记录：${published}` }
  const lines = present([...given, published !== '' && record[language]])
  const missing = {
    en: 'Versions not stated: list every host that runs it.',
    zh: '版本范围不明，使用该产品的主机均请列出。',
  }
  return present([...lines, !isGiven && !published && missing[language]]).join('\n')
}

function listChoices({ field }: LaidRow): Phrase[] {
  if (field.type === 'finding') return Object.values(FINDING_WORDS)
  return field.type === 'flag'
    ? [FINDING_WORDS.yes, FINDING_WORDS.no]
    : field.options.map(({ label }) => label)
}

function listHints({ form, field }: LaidRow, triage: TriageCase): Maybe<Phrase>[] {
  if (field.type !== 'finding') {
    return [
      field.hint,
      field.type === 'date' && { en: 'As YYYY-MM-DD.', zh: '按 YYYY-MM-DD 填写。' },
      field.showWhen?.equals === 'no' && { en: 'Only after a “no” above.', zh: '上一项答“否”时填写。' },
    ]
  }
  const logs = form.topic === 'traces' && weaknessOf(triage)?.logs
  const indicators = form.topic === 'traces' && typed(triage.facts.indicators)
  return [
    field.hint,
    form.fields.some(({ key, requiredWhen }) => key === 'checked' && requiredWhen?.equals === 'no') && {
      en: 'With “no”, say what you examined.',
      zh: '答“否”须填写核查内容及时间。',
    },
    logs && { en: `Look for ${logs.en}.`, zh: `重点查找${logs.zh}。` },
    indicators ? { en: `Indicators: ${indicators}`, zh: `攻击特征：${indicators}` } : null,
    form.topic === 'remediation' && {
      en: 'Restricting access is only a stopgap.',
      zh: '限制访问、关闭功能只算临时缓解。',
    },
  ]
}

/** What is on record about one unit. Its hosts that are cleared are counted, not listed. */
export function describeRecord(
  { hosts, questions }: UnitCase,
  language: Language,
): { record: string; hosts: KnownHost[] } {
  const { hit, unknown, not_affected: cleared } = countHosts(hosts)
  const said = questions.find(({ topic }) => topic === 'asset')?.answer?.finding
  const counted = (count: number, { en, zh }: Phrase): Maybe<Phrase> =>
    count > 0 && { en: `${hostCount(count).en} ${en}`, zh: hostCount(count).zh + zh }
  const lines = [
    counted(hit, { en: 'affected', zh: '受影响' }),
    counted(unknown, { en: 'to check', zh: '待核实' }),
    counted(cleared, { en: 'not affected', zh: '不受影响' }),
    said && { en: `You answered: ${FINDING_WORDS[said].en}`, zh: `已答复：${FINDING_WORDS[said].zh}` },
  ]
  return {
    record: join(lines, { en: '\n', zh: '\n' })[language],
    hosts: hosts
      .filter(({ status }) => status !== 'not_affected')
      .map(({ system, host, ip, product, version, status, exposure }) => ({
        system,
        host,
        ip,
        product,
        record: join(
          [
            version ? { en: `Version ${version}`, zh: `版本${version}` } : null,
            status === 'unknown' ? { en: 'To check', zh: '待核实' } : STATUS_WORDS[status],
            exposure === 'yes' && { en: 'Exposed', zh: '对外暴露' },
          ],
          COMMA,
        )[language],
      })),
  }
}
