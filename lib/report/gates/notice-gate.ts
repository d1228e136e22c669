import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { type FindingQuestion, TOPICS, type Topic, type TriageCase } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC } from '@/lib/triage/rules/verdict/facts'
import { TOPIC_SUBJECTS } from '@/lib/triage/rules/wording/open-items'
import { type Gate, tally } from '@/lib/workflow/gate-result'
import { findSection, type ReportSubject, squeezed } from './report-text'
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
const ITSELF: Phrase = { en: 'the organisation itself', zh: '本级' }
const UNKNOWN_HOSTS: Phrase = { en: 'hosts of unknown status', zh: '状态不明的主机' }

export const NOTICE_GATE: Gate<ReportSubject> = {
  ...GATE_HEADINGS.notice,
  check({ triage, model }) {
    const { language } = model
    const notice = findSection(model, /完整性提示|Completeness notice/) ?? ''
    if (!triage.units?.length)
      return tally(omissions(triage, notice, language).map((step) => step && leftOut(step)))
    const parts = listParts(triage).map((part) => ({
      ...part,
      name: part.unit ? verbatim(part.unit.name) : ITSELF,
    }))
    const names = parts.map(({ name }) => name[language])
    return tally(
      parts.flatMap(({ name, triage: part }) =>
        omissions(part, saidOf(name[language], names, notice), language).map(
          (step) => step && leftOut({ en: `${name.en}: ${step.en}`, zh: `${name.zh}：${step.zh}` }),
        ),
      ),
    )
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('相关主机是否已被入侵', '其他事项')),
}

/** The items of the notice that name a part. “Unit 12” does not name “Unit 1”. */
function saidOf(name: string, names: string[], notice: string): string {
  const own = squeezed(name)
  const longer = names.map(squeezed).filter((other) => other !== own && other.includes(own))
  const namesIt = (item: string): boolean =>
    longer.reduce((rest, other) => rest.replace(other, ' '), squeezed(item)).includes(own)
  return notice.split(NEXT_ITEM).filter(namesIt).join('\n')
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
