import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { defineNodeType } from '@/lib/workflow/nodes/node-type'
import { FIELD_TYPES, fieldsSetting, PEOPLE_TYPES } from '@/lib/workflow/nodes/people'
import { titleOf } from '@/lib/workflow/translations'
import { error, fixWith, type Problem } from '@/lib/workflow/validate/problem'
import type { RuleContext } from '@/lib/workflow/vocabulary'
import type { Topic } from '../case'

type QuestionTopic = Topic | 'report'

declare module '@/lib/workflow/form' {
  interface PluggedTopics extends Record<QuestionTopic, true> {}
}

declare module '@/lib/workflow/nodes/people' {
  interface PluggedFieldTypes {
    hosts: true
  }
}

/** Each part that a question can have in the verdict, with what an answer then does. */
const TOPICS: Record<QuestionTopic, { name: Phrase; effect: Phrase }> = {
  asset: {
    name: { en: 'Affected assets', zh: '资产情况' },
    effect: { en: 'a “yes” to it reports affected assets', zh: '回答“是”即报告有资产受影响' },
  },
  exposure: {
    name: { en: 'Exposure', zh: '暴露情况' },
    effect: { en: 'a “yes” to it reports exposed hosts', zh: '回答“是”即报告有主机对外暴露' },
  },
  traces: {
    name: { en: 'Attack traces', zh: '攻击痕迹' },
    effect: { en: 'a “yes” to it reports an attack', zh: '回答“是”即报告发现攻击痕迹' },
  },
  compromise: {
    name: { en: 'Compromise', zh: '入侵情况' },
    effect: { en: 'a “yes” to it reports an incident', zh: '回答“是”即报告发生入侵事件' },
  },
  remediation: {
    name: { en: 'Remediation', zh: '整改情况' },
    effect: { en: 'a “yes” to it reports hosts as fixed', zh: '回答“是”即报告主机已修复' },
  },
  report: {
    name: { en: 'Confirms the report', zh: '确认报告' },
    effect: { en: 'its answer replaces the report’s wording', zh: '其回答会取代报告的内容' },
  },
}

const { file, ...plainTypes } = FIELD_TYPES
export const TRIAGE_FIELD_TYPES = { ...plainTypes, hosts: { en: 'Hosts', zh: '主机' }, file }

/** The `ask` node with a part in the verdict, and with fields that name hosts. */
export const TRIAGE_ASK = defineNodeType({
  ...PEOPLE_TYPES.ask,
  settings: {
    ...PEOPLE_TYPES.ask.settings,
    fields: fieldsSetting(TRIAGE_FIELD_TYPES),
    topic: {
      schema: z.enum(Object.keys(TOPICS) as QuestionTopic[]).nullish(),
      kind: 'text',
      label: { en: 'Part in the verdict', zh: '在研判中的作用' },
      hint: {
        en: 'A question without a part is reported, and does not change the level.',
        zh: '不参与研判的问题会写入报告，但不影响风险等级。',
      },
      choices: {
        '': { en: 'None', zh: '不参与研判' },
        ...Object.fromEntries(Object.entries(TOPICS).map(([topic, { name }]) => [topic, name])),
      },
    },
    sharesTopic: {
      schema: z.boolean().nullish(),
      kind: 'flag',
      label: { en: 'Shares this part with another question', zh: '与其他问题共同承担此作用' },
    },
  },
})

/** A copy of a question keeps its topic however it is reworded, so a second one must say that it is meant. */
export function checkTopics({ definition }: RuleContext): Problem[] {
  const firsts = new Map<string, WorkflowNode>()
  return definition.nodes.flatMap((node) => {
    const { id, topic } = node
    if (typeOf(node) !== 'ask' || !isTopic(topic) || node.sharesTopic === true) return []
    const first = firsts.get(topic)
    if (!first) {
      firsts.set(topic, node)
      return []
    }
    const { name, effect } = TOPICS[topic]
    const [own, other] = [nameQuestion(node), nameQuestion(first)]
    const message = {
      en: `${own.en} has the part “${name.en}” in the verdict, as ${other.en} has, so ${effect.en}. If that is meant, tick “Shares this part with another question”.`,
      zh: `${own.zh}与${other.zh}在研判中的作用同为“${name.zh}”，${effect.zh}。如确有此意，请勾选“与其他问题共同承担此作用”。`,
    }
    const fix = fixWith({ en: 'Take it out of the verdict', zh: '改为不参与研判' }, [
      { op: 'update_node', id, set: {}, unset: ['topic'] },
    ])
    return error('topic-repeated', id, message, { field: 'topic', fix })
  })
}

function isTopic(topic: unknown): topic is QuestionTopic {
  return typeof topic === 'string' && Object.hasOwn(TOPICS, topic)
}

/** By its name on the canvas, and by its id, since a copy has the same name. */
export function nameQuestion(node: WorkflowNode): Phrase {
  const { id } = node
  const { en, zh } = titleOf(node, id)
  return { en: en === id ? `“${id}”` : `“${en}” (${id})`, zh: zh === id ? `“${id}”` : `“${zh}”（${id}）` }
}
