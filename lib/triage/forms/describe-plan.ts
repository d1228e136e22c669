import type { Finding } from '@/lib/base/finding'
import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { hostAnswer } from '@/lib/triage/cases/questions'
import { HOST_STATUSES, type Topic } from '@/lib/triage/rules/case'
import { pickCells } from '@/lib/triage/rules/hosts/host-table'
import { presumesAffected } from '@/lib/triage/rules/verdict/conflicts'
import { hostCount, someNames } from '@/lib/triage/rules/wording/host-counts'
import type { FormChange } from './changes'
import type { FlawPlan } from './plan'
import { FINDING_WORDS, STATUS_WORDS } from './words'

export interface FlawOutcome {
  runId: string
  /** Its id, or else its name. */
  name: string
  /** Whether the unit then says that it is affected. `null` while it has not said. */
  affected: Finding | null
  /** Empty if the form changes nothing here. */
  changes: Phrase[]
}

const SAYINGS: Record<Topic, [subject: Phrase, yes: Phrase, no: Phrase]> = {
  asset: [
    { en: 'assets', zh: '是否受影响' },
    { en: 'affected', zh: '受影响' },
    { en: 'not affected', zh: '不受影响' },
  ],
  exposure: [
    { en: 'exposure', zh: '暴露情况' },
    { en: 'exposed', zh: '对外暴露' },
    { en: 'not exposed', zh: '未暴露' },
  ],
  traces: [
    { en: 'traces', zh: '攻击痕迹' },
    { en: 'traces of attack', zh: '有攻击痕迹' },
    { en: 'no traces', zh: '未发现攻击痕迹' },
  ],
  compromise: [
    { en: 'compromise', zh: '入侵情况' },
    { en: 'compromised', zh: '已被入侵' },
    { en: 'not compromised', zh: '未发现入侵' },
  ],
  remediation: [
    { en: 'fixes', zh: '整改情况' },
    { en: 'all fixed', zh: '已全部修复' },
    { en: 'not all fixed', zh: '未全部修复' },
  ],
}

export function describePlan(plan: FlawPlan, name: string): FlawOutcome {
  const standing = plan.changes.flatMap(({ form, merged, standing, isChanged }) => {
    const values = isChanged ? merged : standing
    return values ? hostAnswer(form, values) : []
  })
  const affected = standing.find(({ topic }) => topic === 'asset')?.finding ?? null
  const changed = plan.changes.filter(({ isChanged }) => isChanged)
  const isInConflict = affected === 'no' && changed.length > 0 && standing.some(presumesAffected)
  const changes = present([
    ...changed.map(describeAnswer),
    ...describeHosts(plan),
    isInConflict && { en: 'these answers contradict each other', zh: '各项答复相互矛盾' },
  ])
  return { runId: plan.part.runId, name, affected: isInConflict ? 'unknown' : affected, changes }
}

function describeAnswer({ form, merged, standing }: FormChange): Phrase {
  const { topic, finding, justification } = hostAnswer(form, merged ?? {})
  const say = (said: Finding): Phrase => {
    if (!topic)
      return {
        en: `${form.prompt.en} ${FINDING_WORDS[said].en}`,
        zh: form.prompt.zh + FINDING_WORDS[said].zh,
      }
    const [subject, yes, no] = SAYINGS[topic]
    return { yes, no, unknown: { en: `${subject.en} unknown`, zh: `${subject.zh}不确定` } }[said]
  }
  const why = justification
    ? { en: ` (“${justification}”)`, zh: `（理由：${justification}）` }
    : { en: '', zh: '' }
  const now = { en: say(finding).en + why.en, zh: say(finding).zh + why.zh }
  if (!standing) return now
  const was = hostAnswer(form, standing).finding
  if (was === finding) return { en: `still ${now.en}, with new details`, zh: `仍为${now.zh}，补充了情况` }
  return { en: `${say(was).en} → ${now.en}`, zh: `${say(was).zh} → ${now.zh}` }
}

/** An answer changes rows in their places, and adds at the end. */
function describeHosts({ part, hosts }: FlawPlan): Phrase[] {
  const moved = hosts.filter(({ status }, at) => status !== part.hosts[at]?.status)
  const edited = hosts.filter((host, at) => {
    const before = part.hosts[at]
    return before?.status === host.status && !jsonEqual(pickCells(before), pickCells(host))
  })
  const lines = HOST_STATUSES.map((status) => {
    const rows = moved.filter((host) => host.status === status)
    const [names, word] = [someNames(rows), STATUS_WORDS[status]]
    return rows.length > 0 && { en: `${names.en}: ${word.en.toLowerCase()}`, zh: names.zh + word.zh }
  })
  const count = hostCount(edited.length)
  return present([
    ...lines,
    edited.length > 0 && { en: `new details of ${count.en}`, zh: `更新${count.zh}的信息` },
  ])
}
