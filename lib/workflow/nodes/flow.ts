import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { rule } from '@/lib/base/parse-with'
import { GATE_LABELS } from '../gates'
import { isTemplate } from '../template/source-text'
import {
  defineNodeType,
  filled,
  type NodeType,
  namedValues,
  optionalText,
  outputKeySetting,
  TEMPLATE_HINT,
  YEAR_IN_SECONDS,
} from './node-type'

const branch = defineNodeType({
  title: { en: 'Branch', zh: '条件分支' },
  hint: { en: 'Takes the edge whose label matches a value.', zh: '选择标签与某个值相符的连线。' },
  purpose:
    'Takes the edges whose label equals the value at the path select_key, or else an unlabelled edge. Give unknown an edge of its own.',
  icon: 'Split',
  group: 'flow',
  start: { select_key: '' },
  settings: {
    select_key: {
      schema: optionalText,
      kind: 'selector',
      label: { en: 'Value to decide on', zh: '判断依据' },
      hint: {
        en: 'The edge labelled with this value is taken, or else the one without a label. Drag from the + on the node to add a case.',
        zh: '选择标签等于该值的连线，否则选择无标签的连线。从节点上的 + 拖出可添加分支。',
      },
      usual: 'result',
    },
  },
  reads: [],
  writes: [],
  parts: () => [],
  routing: 'input',
  reach: 'inside',
  retried: false,
})

const loop = defineNodeType({
  ...branch,
  title: { en: 'Loop', zh: '循环' },
  hint: { en: 'Goes round again or leaves, according to a value.', zh: '根据某个值决定继续循环还是退出。' },
  purpose: 'A branch with an edge back to an earlier node.',
  icon: 'Repeat',
})

const logic = defineNodeType({
  ...branch,
  title: { en: 'Logic', zh: '智能判断' },
  hint: {
    en: 'Picks a path with Python, which a model can write.',
    zh: '用 Python 选择路径，代码可由模型编写。',
  },
  purpose: 'A step described in words, which a model turns into code. It takes edges as a branch does.',
  icon: 'Sparkles',
  start: { description: '' },
  settings: {
    description: { schema: filled, kind: 'long-text', label: { en: 'What to do', zh: '任务描述' } },
    code: {
      schema: optionalText,
      kind: 'python',
      label: { en: 'Code', zh: '代码' },
      hint: {
        en: 'Left empty, a model writes the Python from the description on each run, and the step’s log shows it.',
        zh: '留空时，每次运行由模型根据任务描述编写 Python 代码，并记入步骤日志。',
      },
    },
    ...branch.settings,
  },
  routing: 'output',
  reach: 'depends',
  retried: true,
})

/** A node with these runs another workflow. An edge has the last two too, as `mapping` and `const`. */
export const CALL_SETTINGS = {
  workflow_id: {
    schema: filled,
    kind: 'text',
    label: { en: 'Workflow to run', zh: '要运行的工作流' },
    hint: { en: 'Its published revision runs.', zh: '运行其已发布的版本。' },
  },
  inputs_mapping: {
    schema: z.record(z.string(), z.string()).nullish(),
    kind: 'paths',
    label: { en: 'Values to pass', zh: '传递的值' },
    hint: {
      en: 'A new name, and the value that it gets. With none, all values pass.',
      zh: '新名称及其取值。不设置则传递全部的值。',
    },
  },
  inputs_const: {
    schema: namedValues.nullish(),
    kind: 'constants',
    label: { en: 'Fixed values to add', zh: '附加的固定值' },
  },
} satisfies NodeType['settings']

const subworkflow = defineNodeType({
  title: { en: 'Subworkflow', zh: '子工作流' },
  hint: { en: 'Runs another workflow and takes its output.', zh: '运行另一个工作流并取得其输出。' },
  purpose:
    'Runs a published workflow once. A path in inputs_mapping must have a value, unless it ends in "?".',
  icon: 'Workflow',
  group: 'flow',
  start: { workflow_id: '' },
  settings: { ...CALL_SETTINGS, output_key: outputKeySetting('output') },
  reads: [],
  writes: [],
  parts: () => [],
  routing: 'all',
  reach: 'depends',
  retried: true,
})

const LIST = { schema: filled, kind: 'path', label: { en: 'List', zh: '列表' } } as const

const foreach = defineNodeType({
  ...subworkflow,
  title: { en: 'For each', zh: '逐项处理' },
  hint: { en: 'Runs another workflow for each item of a list.', zh: '对列表中的每一项运行另一个工作流。' },
  purpose: 'Runs a published workflow for each item of the list at the path "over".',
  icon: 'ListOrdered',
  start: { over: '', workflow_id: '' },
  settings: {
    over: {
      ...LIST,
      hint: {
        en: 'The name of a value. Ctrl Space lists them. The results come back in its order.',
        zh: '填写变量名，按 Ctrl+空格可列出。结果按列表的顺序返回。',
      },
    },
    ...CALL_SETTINGS,
    as: {
      schema: optionalText,
      kind: 'text',
      label: { en: 'Pass each item as', zh: '每一项的变量名' },
      usual: 'item',
    },
    concurrency: {
      schema: z.int().min(1).max(100).nullish(),
      kind: 'number',
      label: { en: 'Items at once', zh: '并发数' },
      usual: '4',
    },
    output_key: outputKeySetting('results'),
  },
})

const gate = defineNodeType({
  title: { en: 'Gate', zh: '门禁' },
  hint: {
    en: 'Checks every item of a list. Only green goes on by itself.',
    zh: '逐项检查列表，全部通过才会继续。',
  },
  purpose:
    'Checks each item of the list at the path "over" with the template assert, as in {{ item.ok }}. Takes the edges labelled green, red or fault; with none, only green goes on. An empty list is red.',
  icon: 'ShieldCheck',
  group: 'flow',
  start: { over: '', assert: '' },
  settings: {
    over: {
      ...LIST,
      hint: { en: 'The path to a list. An empty list is red.', zh: '列表的路径。空列表视为未通过（red）。' },
    },
    assert: {
      schema: filled,
      kind: 'template',
      label: { en: 'Every item must satisfy', zh: '每一项须满足的条件' },
      hint: {
        en: 'A template over “item”. Label edges green, red or fault; with no such edge, only green goes on.',
        zh: '关于“item”的模板。连线可标注 green、red 或 fault；没有对应连线时，只有 green 才会继续。',
      },
      example: "{{ item.status == 'fixed' }}",
      provides: 'item',
    },
  },
  reads: [],
  writes: 'own-id',
  parts: () => [{ path: 'checked' }, { path: 'failed' }, { path: 'verdict', options: [...GATE_LABELS] }],
  routing: 'verdict',
  reach: 'inside',
  retried: true,
})

const lengthSchema = z.number().min(0).max(YEAR_IN_SECONDS)
/** With its offset, since workers may be in different time zones. */
export const timeSchema = z.iso.datetime({ offset: true })

/** What a template gives is checked when the step runs. */
function templateOr(accepts: (text: string) => boolean, fault: Phrase): z.ZodString {
  return z.string().refine((text) => isTemplate(text) || (text.trim() !== '' && accepts(text)), rule(fault))
}

const lengthText = templateOr((text) => z.validate(lengthSchema, Number(text)), {
  en: 'must be a number from 0 up to a year’s worth, or a template',
  zh: '必须是 0 至一年之间的秒数，或模板',
})

const wait = defineNodeType({
  title: { en: 'Wait', zh: '等待' },
  hint: { en: 'Pauses for a while, or until a time.', zh: '暂停一段时间，或等到指定时刻。' },
  purpose: 'Waits for some seconds, or until a time.',
  icon: 'Timer',
  group: 'flow',
  start: { seconds: 60 },
  settings: {
    seconds: {
      schema: z.union([lengthSchema, lengthText]).nullish(),
      kind: 'template',
      label: { en: 'Seconds', zh: '秒数' },
      hint: TEMPLATE_HINT,
    },
    until: {
      schema: templateOr((text) => z.validate(timeSchema, text), {
        en: 'must be a time such as 2026-04-23T17:00:00+08:00, or a template',
        zh: '必须是带时区的时间（如 2026-04-23T17:00:00+08:00），或模板',
      }).nullish(),
      kind: 'template',
      label: { en: 'Date and time, with its offset', zh: '日期时间（含时区）' },
      hint: TEMPLATE_HINT,
      example: '2026-04-23T17:00:00+08:00',
    },
  },
  reads: [],
  writes: [],
  parts: () => [],
  routing: 'all',
  reach: 'inside',
  retried: false,
})

wait.schema = wait.schema.refine(({ seconds, until }) => (seconds == null) !== (until == null), {
  path: ['seconds'],
  error: rule({ en: 'or until must be given, and not both', zh: '和 until 必须且只能填写一个' }),
})

export const FLOW_TYPES = { branch, loop, subworkflow, foreach, gate, wait, logic }
