import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { summarizeFlaw } from '@/lib/report/compose/flaws'
import type { ReportModel } from '@/lib/report/document/model'
import { type FindingQuestion, TOPICS, type Topic, type TriageCase } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC } from '@/lib/triage/rules/verdict/facts'
import { TOPIC_SUBJECTS } from '@/lib/triage/rules/wording/open-items'
import { type Gate, tally } from '@/lib/workflow/gate-result'
import {
  about,
  findRows,
  findSection,
  listTriages,
  type NumberedTriage,
  type ReportSubject,
  squeezed,
} from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

const MENTIONS: Record<Topic, RegExp> = {
  asset: /资产[^；。]*受影响|assets? [^;.]*affected/i,
  exposure: /暴露|exposed/i,
  traces: /攻击痕迹|traces of attack/i,
  compromise: /入侵|compromised/i,
  remediation: /修复|缓解|fixed|mitigated/i,
}
const NEXT_ITEM = /；[一二三四五六七八九十\d]+是|; \(\d+\) /
const SILENT = /尚未反馈|no reply yet/
const STOPPED = /中断|已取消|尚未开展|triage (failed|was cancelled|has not been started)/
const ITSELF: Phrase = { en: 'the organisation itself', zh: '本级' }
const UNKNOWN_HOSTS: Phrase = { en: 'hosts of unknown status', zh: '状态不明的主机' }

export const NOTICE_GATE: Gate<ReportSubject> = {
  ...GATE_HEADINGS.notice,
  check(subject) {
    const { items, model } = subject
    const notice = findSection(model, /完整性提示|Completeness notice/) ?? ''
    const entries = listEntries(model, notice)
    const stopped = items.map(summarizeFlaw).map(({ stopped: why, shortName: name }, index) => {
      const flaw = { number: index + 1, printed: name[model.language] }
      const isTold = entries.some(
        (entry) => STOPPED.test(entry.text) && (items.length === 1 || namesFlaw(entry, flaw)),
      )
      return why ? [!isTold && about(subject, { name }, leftOut(why))] : []
    })
    const open = listTriages(subject)
      .filter(({ isStopped }) => !isStopped)
      .flatMap((flaw) => {
        const own = entries.filter(
          (entry) => items.length === 1 || SILENT.test(entry.text) || namesFlaw(entry, flaw),
        )
        return checkParts(flaw.triage, own, model.language).map(
          (failure) => failure && about(subject, flaw, failure),
        )
      })
    return tally([...stopped.flat(), ...open])
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('相关主机是否已被入侵', '其他事项')),
}

/** An item of the notice, or a row of the attachment that it refers to, whose flaws are numbers. */
interface Entry {
  text: string
  flaws?: string
}

function listEntries(model: ReportModel, notice: string): Entry[] {
  const rows = /详见附件|listed in (the )?attachment/i.test(notice)
    ? findRows(model, /尚未核实事项|still to be verified/)
    : []
  if (rows.length === 0) return notice.split(NEXT_ITEM).map((text) => ({ text }))
  return rows.map((cell) => ({
    text: `${cell(/^单位|^Unit/)}\n${cell(/事项|Not verified/)}`,
    flaws: cell(/^漏洞|^Flaw/),
  }))
}

function namesFlaw(
  { text, flaws }: Entry,
  { number, printed }: Pick<NumberedTriage, 'number' | 'printed'>,
): boolean {
  if (flaws === undefined) return /全部\d+个漏洞|all \d+ vulnerabilities/.test(text) || text.includes(printed)
  return (flaws.match(/\d+/g) ?? []).some((each) => Number(each) === number)
}

function checkParts(triage: TriageCase, entries: Entry[], language: Language): (Phrase | false)[] {
  const parts = listParts(triage).map((part) => ({
    ...part,
    name: part.unit ? verbatim(part.unit.name) : ITSELF,
  }))
  const names = parts.map(({ name }) => squeezed(name[language]))
  const texts = entries.map(({ text }) => ({ text, bare: squeezed(text) }))
  return parts.flatMap(({ name, triage: part }, index) => {
    // “Unit 12” does not name “Unit 1”.
    const own = names[index] ?? ''
    const namesIt = (bare: string): boolean =>
      bare.includes(own) &&
      names
        .filter((other) => other !== own && other.includes(own))
        .reduce((rest, other) => rest.replace(other, ' '), bare)
        .includes(own)
    const said = texts
      .filter(({ bare }) => parts.length === 1 || namesIt(bare))
      .map(({ text }) => text)
      .join('\n')
    // Whoever is named as silent has everything open.
    const isSilent = index > 0 && part.questions.every(({ answer }) => !answer) && SILENT.test(said)
    return omissions(part, said, language).map(
      (step) =>
        !isSilent &&
        step &&
        leftOut(parts.length === 1 ? step : { en: `${name.en}: ${step.en}`, zh: `${name.zh}：${step.zh}` }),
    )
  })
}

/** For each step, its subject if it is unconfirmed and the text leaves it out. */
function omissions(triage: TriageCase, text: string, language: Language): (Phrase | false)[] {
  const { verdict, facts } = assess(triage)
  const askedOn = (topic: Topic): number => triage.questions.filter((each) => each.topic === topic).length
  const isOpen = ({ nodeId, skipped, answer }: FindingQuestion): boolean =>
    verdict.unconfirmed.includes(nodeId) || (!skipped && (answer?.finding ?? 'unknown') === 'unknown')
  // A word for the topic will do only where no other question could be meant.
  const isListed = ({ topic, subject }: FindingQuestion): boolean =>
    topic && askedOn(topic) === 1
      ? MENTIONS[topic].test(text)
      : squeezed(text).includes(squeezed(subject[language]))
  const hasUnknownHosts = triage.hosts.some(({ status }) => status === 'unknown')
  return [
    ...triage.questions.map((each) => isOpen(each) && !isListed(each) && each.subject),
    ...TOPICS.filter((topic) => askedOn(topic) === 0).map((topic) => {
      const open = facts[FACT_OF_TOPIC[topic]] === 'unknown' && facts.affected !== 'no'
      return open && !MENTIONS[topic].test(text) && TOPIC_SUBJECTS[topic]
    }),
    ...(hasUnknownHosts ? [!/状态不明|unknown status/.test(text) && UNKNOWN_HOSTS] : []),
  ]
}

function leftOut({ en, zh }: Phrase): Phrase {
  return {
    en: `The completeness notice leaves out something unconfirmed: “${en}”.`,
    zh: `完整性提示遗漏了尚未核实的事项：“${zh}”。`,
  }
}
