import { z } from 'zod'
import { verbatim } from '@/lib/base/language'
import {
  defineNodeType,
  filled,
  namedValues,
  optionalText,
  outputKeySetting,
  TEMPLATE_HINT,
} from './node-type'
import { replySchema } from './reply-schema'

const set = defineNodeType({
  title: { en: 'Set values', zh: '设置变量' },
  hint: { en: 'Writes fixed or computed values.', zh: '写入固定值或计算结果。' },
  purpose: 'Writes values, which may be templates.',
  icon: 'Braces',
  group: 'work',
  start: { values: {} },
  settings: {
    values: {
      schema: namedValues,
      kind: 'templates',
      label: { en: 'Values', zh: '变量' },
      hint: TEMPLATE_HINT,
    },
  },
  reads: [],
  writes: 'values',
  parts: () => [],
  routing: 'all',
  reach: 'inside',
  retried: false,
})

const python = defineNodeType({
  title: verbatim('Python'),
  hint: { en: 'Runs Python code in a sandbox.', zh: '在沙箱中运行 Python 代码。' },
  purpose: 'Runs code in a sandbox. It reads inputs, writes outputs, and may use tool.run and llm.ask.',
  icon: 'Code',
  group: 'work',
  start: { code: '' },
  settings: {
    code: {
      schema: filled,
      kind: 'python',
      label: { en: 'Code', zh: '代码' },
      hint: {
        en: 'Read from inputs and write to outputs. Escape, then Tab, leaves the box.',
        zh: '从 inputs 读取，向 outputs 写入。先按 Esc 再按 Tab 可离开编辑框。',
      },
    },
  },
  reads: [],
  writes: [],
  parts: () => [],
  routing: 'all',
  reach: 'depends',
  retried: true,
})

const javascript = defineNodeType({
  ...python,
  title: verbatim('JavaScript'),
  hint: { en: 'Runs JavaScript code in a sandbox.', zh: '在沙箱中运行 JavaScript 代码。' },
  purpose: 'As python, in JavaScript.',
  settings: { code: { ...python.settings.code, kind: 'javascript' } },
})

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD']
const flag = { schema: z.boolean().nullish(), kind: 'flag' } as const

export function sendsBody(method: string): boolean {
  return !['GET', 'HEAD', 'DELETE'].includes(method.trim().toUpperCase())
}

const httpRequest = defineNodeType({
  title: { en: 'HTTP request', zh: 'HTTP 请求' },
  hint: { en: 'Calls another system.', zh: '调用其他系统。' },
  purpose:
    'Calls another system. Write a credential as {{ secrets.NAME }}. Any status but a 2xx fails it, unless fail_on_status is false.',
  icon: 'Globe',
  group: 'work',
  start: { method: 'GET', url: '' },
  settings: {
    method: {
      schema: filled,
      kind: 'text',
      label: { en: 'Method', zh: '方法' },
      choices: Object.fromEntries(METHODS.map((method) => [method, verbatim(method)])),
    },
    url: {
      schema: filled,
      kind: 'template',
      label: verbatim('URL'),
      example: 'https://',
      provides: 'secrets',
    },
    headers: {
      schema: namedValues.nullish(),
      kind: 'templates',
      label: { en: 'Headers', zh: '请求头' },
      hint: { en: 'For a key, write {{ secrets.NAME }}.', zh: '密钥请写作 {{ secrets.名称 }}。' },
      provides: 'secrets',
    },
    body: {
      schema: z.unknown().optional(),
      kind: 'template',
      label: { en: 'Body', zh: '请求体' },
      provides: 'secrets',
      // Flocks sends an object body as it is.
      isLiteral: (node) => typeof node.body !== 'string' && node.template_body !== true,
    },
    template_body: {
      ...flag,
      label: { en: 'Fill in {{ values }} in its texts', zh: '替换其中文本里的 {{ 变量 }}' },
    },
    fail_on_status: {
      ...flag,
      label: { en: 'Fail unless the status is 2xx', zh: '状态码不是 2xx 时视为失败' },
    },
    follow_redirects: { ...flag, label: { en: 'Follow redirects', zh: '跟随重定向' } },
    response_key: outputKeySetting('response'),
  },
  reads: [],
  writes: ['status_code'],
  parts: () => [],
  routing: 'all',
  reach: 'outside',
  retried: true,
})

const llm = defineNodeType({
  title: { en: 'Model', zh: '模型' },
  hint: { en: 'Sends a prompt to a language model.', zh: '向语言模型发送提示词。' },
  purpose: 'Sends the prompt, a template, to a model.',
  icon: 'Sparkles',
  group: 'work',
  start: { prompt: '' },
  settings: {
    prompt: { schema: filled, kind: 'prose', label: { en: 'Prompt', zh: '提示词' } },
    system: {
      schema: optionalText,
      kind: 'prose',
      label: { en: 'Instructions (system prompt)', zh: '系统提示词' },
    },
    model: { schema: optionalText, kind: 'text', label: { en: 'Model', zh: '模型' } },
    temperature: {
      schema: z.number().min(0).max(2).nullish(),
      kind: 'number',
      label: { en: 'Temperature', zh: '温度' },
    },
    // With it the output is the reply's checked value, and not its text.
    schema: { schema: replySchema.nullish(), kind: 'json', label: verbatim('JSON Schema') },
    output_key: outputKeySetting('result'),
  },
  reads: [],
  writes: [],
  parts: () => [],
  routing: 'all',
  reach: 'inside',
  retried: true,
})

const tool = defineNodeType({
  title: { en: 'Tool', zh: '工具' },
  hint: { en: 'Calls a tool.', zh: '调用工具。' },
  purpose:
    'Calls the tool tool_name with the payload and args, which are templates. The result goes to output_key, by default "result".',
  icon: 'Wrench',
  group: 'tools',
  start: {},
  settings: {
    tool_name: { schema: filled, kind: 'text', label: { en: 'Tool', zh: '工具' } },
    tool_args: {
      schema: namedValues.nullish(),
      kind: 'constants',
      label: { en: 'Fallback arguments', zh: '备用参数' },
      hint: {
        en: 'Used as written, where no value has the same name.',
        zh: '没有同名变量时使用，按原样传入。',
      },
    },
    args: {
      schema: namedValues.nullish(),
      kind: 'templates',
      label: { en: 'Arguments', zh: '参数' },
      hint: {
        en: 'An argument that is not set here is taken from the value of the same name.',
        zh: '未在此设置的参数取同名变量的值。',
      },
    },
    output_key: outputKeySetting('result'),
  },
  reads: [],
  writes: [],
  parts(node, setup) {
    const { outputPaths = [], outputOptions } = setup?.tools.find(({ name }) => name === node.tool_name) ?? {}
    return outputPaths.map((path) => ({ path, options: outputOptions?.[path] }))
  },
  routing: 'all',
  reach: 'depends',
  retried: true,
})

export const WORK_TYPES = { set, python, javascript, http_request: httpRequest, llm, tool }
