import { z } from 'zod'
import { LANGUAGES, verbatim } from '@/lib/base/language'
import { WORKFLOW_KINDS } from '@/lib/workflow/definition'
import type { GateHeading } from '@/lib/workflow/gates'
import { defineNodeType, outputKeySetting } from '@/lib/workflow/nodes/node-type'
import type { Vocabulary } from '@/lib/workflow/vocabulary'

/** Apart from their checks, so that the validator and the editor can name them. */
export const GATE_HEADINGS = {
  sources: {
    id: 'conclusions-sourced',
    title: { en: 'Every conclusion has a source', zh: '每项结论均有来源' },
    kinds: ['triage'],
  },
  notice: {
    id: 'unconfirmed-listed',
    title: { en: 'Every unconfirmed step is in the notice', zh: '未核实事项均已列入完整性提示' },
    kinds: ['triage'],
  },
  summary: {
    id: 'summary-agrees',
    title: { en: 'The summary agrees with the verdict', zh: '摘要与研判结论一致' },
    kinds: ['triage'],
  },
  story: {
    id: 'findings-agree',
    title: { en: 'No conflict stands, and the counts agree', zh: '记录无矛盾，主机数量一致' },
    kinds: WORKFLOW_KINDS,
  },
  file: {
    id: 'file-opens',
    title: { en: 'The file opens and has its required parts', zh: '文件可打开且要素齐全' },
    kinds: WORKFLOW_KINDS,
  },
} as const satisfies Record<string, GateHeading>

const REPORT_NODE = defineNodeType({
  title: { en: 'Report', zh: '生成报告' },
  hint: { en: 'Writes the triage’s Word report.', zh: '生成本次排查的 Word 报告。' },
  purpose: 'Writes the DOCX of this run’s triage.',
  icon: 'FileText',
  group: 'work',
  start: {},
  settings: {
    language: {
      schema: z.enum(LANGUAGES).nullish(),
      kind: 'text',
      label: { en: 'Language', zh: '语言' },
      choices: {
        '': { en: 'The run’s input “lang”, or else Chinese', zh: '取运行输入“lang”，默认中文' },
        zh: verbatim('简体中文'),
        en: verbatim('English'),
      },
    },
    output_key: outputKeySetting('report'),
  },
  reads: ['lang'],
  writes: [],
  parts: () => [{ path: 'id' }, { path: 'fileName' }, { path: 'url' }],
  routing: 'all',
  reach: 'inside',
  retried: true,
})

/** What reports add to the workflow format. The browser loads it too. */
export const REPORT_VOCABULARY = {
  nodeTypes: { report: REPORT_NODE },
  gates: GATE_HEADINGS,
} satisfies Partial<Vocabulary>
