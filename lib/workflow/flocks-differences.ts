import { isObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { hasUnfilledBody, languageOf, templatesOf } from './analysis/node-texts'
import { type Definition, runtimeOption, typeOf } from './definition'
import { buildGraph, type Vertex } from './graph'
import { isOptional } from './path'
import { hasMapping } from './scheduler/payload'
import { findNodeType, isCall, isRouter } from './vocabulary'

export interface ImportNote {
  code: string
  /** Empty if it is about the whole workflow. */
  nodeIds: string[]
  message: string
  messageI18n: Phrase
}

export function importNote(code: string, nodeIds: string[], message: Phrase): ImportNote {
  return { code, nodeIds, message: message.en, messageI18n: message }
}

const IMPORT = /(?:^|[:;])[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import[ \t(]+|import[ \t]+)([\w., \t]*)/gm
const LONG_STRING = /("""|''')[\s\S]*?\1/g
const NETWORK =
  /^(requests|httpx|aiohttp|urllib3|urllib\.request|http\.client|socket|smtplib|ftplib|paramiko)\b/
const STAND_INS = /^flocks(\.(config|workspace)\b|$)/

/** The dotted names that each Python node imports. `from a import b` gives `a.b`. */
export function pythonImports({ nodes }: Definition): Map<string, string[]> {
  const scripts = nodes.filter((node) => languageOf(node) === 'python' && typeof node.code === 'string')
  return new Map(
    scripts.map(({ id, code }) => [
      id,
      [...(code as string).replace(LONG_STRING, '').matchAll(IMPORT)].flatMap(([, from, list = '']) => {
        const names = list.split(',').flatMap((each) => each.match(/[\w.]+/) ?? [])
        if (!from) return names
        return names.length > 0 ? names.map((name) => `${from}.${name}`) : from
      }),
    ]),
  )
}

interface Difference extends Phrase {
  code: string
  /** Naming the nodes would say nothing. */
  general?: boolean
  appliesTo(vertex: Vertex, imports: string[]): boolean
}

const mentions = ({ node }: Vertex, pattern: RegExp): boolean => pattern.test(JSON.stringify(node))

export const DIFFERENCES: Difference[] = [
  {
    code: 'type-not-runnable',
    appliesTo: ({ node }) => !findNodeType(node) || typeOf(node) === 'note',
    en: 'This release cannot run nodes of this type. They are kept, and a run that reaches one fails.',
    zh: '当前版本无法运行此类节点。节点会保留，运行到该节点时将失败。',
  },
  {
    code: 'no-network',
    appliesTo: (_, imports) => imports.some((name) => NETWORK.test(name)),
    en: 'Code has no network. Make the call in an HTTP request node.',
    zh: '代码无法访问网络，请改用 HTTP 请求节点。',
  },
  {
    code: 'own-folder',
    appliesTo: (_, imports) =>
      imports.some((name) => /^(os|pathlib|glob|shutil|subprocess|sqlite3|flocks)\b/.test(name)),
    en: 'Code sees a folder of this workflow’s own, which starts empty, and none of the server’s data or environment variables.',
    zh: '代码只能访问本工作流专属的文件夹（初始为空），无法访问服务器上的数据和环境变量。',
  },
  {
    code: 'flocks-module-missing',
    appliesTo: (_, imports) => imports.some((name) => /^flocks\b/.test(name) && !STAND_INS.test(name)),
    en: 'Of Flocks’ own modules, only flocks.config and flocks.workspace can be imported.',
    zh: 'Flocks 自身的模块中，只能导入 flocks.config 和 flocks.workspace。',
  },
  {
    code: 'no-workflow-files',
    appliesTo: (vertex) => mentions(vertex, /\b_workflow_(path|dir)\b/),
    en: '_workflow_dir is this workflow’s own folder. Neither the workflow file nor any file that lay beside it is there.',
    zh: '_workflow_dir 指向本工作流专属的文件夹，其中没有工作流文件，也没有原先与它放在一起的文件。',
  },
  {
    code: 'exit-status-fails',
    appliesTo: ({ node }) =>
      languageOf(node) === 'python' && /\b(exit|SystemExit)\((?!\s*(0|None)?\s*\))/.test(String(node.code)),
    en: 'sys.exit() with a message, or a status other than 0, fails the node. Flocks counts it as a success.',
    zh: 'sys.exit() 带有消息或非 0 状态码时节点失败，而 Flocks 视为成功。',
  },
  {
    code: 'background-error-fails',
    appliesTo: (_, imports) =>
      imports.some((name) => /^(threading|concurrent|multiprocessing|asyncio)\b/.test(name)),
    en: 'An exception in a thread, future or task fails the node unless the code looks at it. Flocks goes on without that work.',
    zh: '线程、Future 或异步任务中的异常如未被代码处理，节点即失败，而 Flocks 会丢下这部分工作继续运行。',
  },
  {
    code: 'runs-once',
    appliesTo: ({ node, incoming }) => incoming.length > 1 && !node.join,
    en: 'Where several edges meet, the node waits for them and runs once. Flocks runs it once for each.',
    zh: '多条连线汇合时，节点等待它们全部到达后只运行一次；Flocks 则每到达一条运行一次。',
  },
  {
    code: 'written-value-wins',
    appliesTo: ({ node, incoming }) => incoming.length > 1 && Boolean(node.join),
    en: 'At a join, a value that one arm wrote beats the older one that another arm only passed on.',
    zh: '汇合时，某条支路新写入的值优先于其他支路原样传递的旧值。',
  },
  {
    code: 'overwrite-kept',
    appliesTo: ({ node, incoming, outgoing }) =>
      node.join_conflict === 'overwrite' && (incoming.length > 1 || outgoing.length === 0),
    en: 'Where parallel arms write one key, join_conflict “overwrite” keeps only one value, as Flocks does. The import sets it where it sees such arms. Without it, losing a value fails the run.',
    zh: '并行支路写入同一个键时，join_conflict“overwrite”只保留其中一个值，与 Flocks 相同。导入时会为发现的此类支路写入该设置；没有该设置时，丢失值会使运行失败。',
  },
  {
    code: 'unknown-name-fails',
    appliesTo: ({ node, outgoing }) =>
      (isRouter(node) && outgoing.some(({ edge }) => edge.label == null)) ||
      outgoing.some(({ edge }) => hasMapping(edge)),
    en: 'A name in select_key or an edge’s mapping that has no value, and that nothing in the workflow writes, fails the run unless its path ends in “?”. Flocks takes it as absent. The import adds “?” to mapped paths that code may leave out or can do without.',
    zh: 'select_key 或连线映射中的名称如果没有值，且工作流中没有任何节点写入它，运行即失败，除非路径以“?”结尾；Flocks 则视其为缺失。对于代码可能不写入或允许缺失的映射路径，导入时会补上“?”。',
  },
  {
    code: 'unmatched-branch-fails',
    appliesTo: ({ node, outgoing }) => isRouter(node) && outgoing.every(({ edge }) => edge.label != null),
    en: 'A value that is missing or matches no label fails the run. Flocks ends that path in silence; an edge without a label takes such values.',
    zh: '取值缺失或与所有标签都不符时运行失败，而 Flocks 会静默结束该路径。可添加一条无标签的连线来处理。',
  },
  {
    code: 'error-edge',
    appliesTo: ({ node, outgoing }) => !isRouter(node) && outgoing.some(({ edge }) => edge.label === 'error'),
    en: 'An edge labelled “error” is taken only when the node fails. Flocks always takes it.',
    zh: '标签为“error”的连线仅在节点失败时才会走，而 Flocks 总是会走。',
  },
  {
    code: 'strict-templates',
    appliesTo: ({ node }) => templatesOf(node).length > 0,
    en: 'A template that reads a missing value fails the node. Flocks prints nothing; “| default("")” does that here.',
    zh: '模板读取缺失的值时节点失败，而 Flocks 输出空文本。可用“| default("")”达到同样效果。',
  },
  {
    code: 'http-status-fails',
    appliesTo: ({ node }) => typeOf(node) === 'http_request' && node.fail_on_status !== false,
    en: 'Any status but a 2xx fails the node, where Flocks passes the reply on. If a later node checks status_code, set fail_on_status to false.',
    zh: '状态码不是 2xx 时节点失败，而 Flocks 会照常传递响应。如果后续节点会检查 status_code，请将 fail_on_status 设为 false。',
  },
  {
    code: 'unescaped-value-fails',
    appliesTo: ({ node }) => templatesOf(node).some(({ field }) => field === 'url'),
    en: 'A value with “&”, “#” or the like fails the node where it would change the URL’s meaning. Flocks sends it as it is. Add “| urlencode”, or “| safe” if that is meant.',
    zh: '值中的“&”“#”等字符会改变 URL 的含义时节点失败，而 Flocks 会原样发送。请加上“| urlencode”；如确需原样发送，请加上“| safe”。',
  },
  {
    code: 'body-as-written',
    appliesTo: ({ node }) => hasUnfilledBody(node),
    en: 'The templates in this JSON body are sent as written, as in Flocks: the import sets template_body to false. Set it to true to fill them in.',
    zh: '此 JSON 请求体中的模板会原样发送，与 Flocks 相同：导入时已把 template_body 设为 false。如需填入，请改为 true。',
  },
  {
    code: 'missing-path-fails',
    appliesTo: ({ node }) =>
      isCall(node) && Object.values(node.inputs_mapping ?? {}).some((path) => !isOptional(String(path))),
    en: 'A path in inputs_mapping that has no value fails the node, where Flocks passes null. End a path with “?” if its value may be absent.',
    zh: 'inputs_mapping 中的路径没有值时节点失败，而 Flocks 会传递 null。如果该值可以缺失，请在路径末尾加上“?”。',
  },
  {
    code: 'private-hosts-refused',
    appliesTo: ({ node }) => typeOf(node) === 'http_request',
    en: 'Requests to private addresses are refused until an admin allows the host under Settings, Network.',
    zh: '管理员在“设置 → 网络”中放行之前，对内网地址的请求会被拒绝。',
  },
  {
    code: 'schemas-unused',
    appliesTo: ({ node }) =>
      ['inputSchema', 'input_schema', 'outputSchema', 'output_schema'].some((key) => node[key] != null),
    en: 'Input and output schemas are kept, and not checked.',
    zh: '输入和输出的结构定义会保留，但不作校验。',
  },
  {
    code: 'outputs-are-json',
    general: true,
    appliesTo: ({ node }) => languageOf(node) === 'python',
    en: 'Outputs must be JSON. A set or an object of a class fails the node, where Flocks passes it on.',
    zh: '输出必须能表示为 JSON。输出集合或类的实例时节点失败，而 Flocks 会原样传递。',
  },
  {
    code: 'timeout-fails',
    general: true,
    appliesTo: () => true,
    en: 'A node that times out fails. Flocks goes on as if its output were empty.',
    zh: '节点超时即失败，而 Flocks 会按输出为空继续运行。',
  },
]

/** Where a Flocks file will behave differently here. One note for each difference, with the nodes that it concerns. */
export function flocksDifferences(definition: Definition): ImportNote[] {
  const vertices = [...buildGraph(definition).vertices.values()]
  const imports = pythonImports(definition)
  const notes = DIFFERENCES.flatMap(({ code, general, appliesTo, en, zh }) => {
    const ids = vertices
      .filter((vertex) => appliesTo(vertex, imports.get(vertex.id) ?? []))
      .map(({ id }) => id)
    return ids.length === 0 ? [] : importNote(code, general ? [] : ids, { en, zh })
  })
  return [...requirementsNote(definition), ...notes, ...outputNote(vertices), ...mappingNote(definition)]
}

function requirementsNote({ metadata }: Definition): ImportNote[] {
  const given = isObject(metadata) ? metadata.requirements : null
  const packages = isObject(given) ? given.packages : given
  if (!Array.isArray(packages) || packages.length === 0) return []
  const list = packages.join(', ')
  return [
    importNote('requirements-not-installed', [], {
      en: `Requirements are not installed for a run (${list}). They must be in the interpreter that the admin has chosen.`,
      zh: `运行前不会安装依赖（${list}），它们必须已安装在管理员所选的解释器中。`,
    }),
  ]
}

function outputNote(vertices: Vertex[]): ImportNote[] {
  const last = vertices.filter(({ outgoing }) => outgoing.length === 0).map(({ id }) => id)
  const message = {
    en: 'The run’s output merges those of all last nodes that ran, and fails where they differ on a key. Flocks gives only the one that ran last.',
    zh: '运行输出是所有已运行的末端节点输出的合并，同一个键的值不同时运行失败；而 Flocks 只取最后运行的一个。',
  }
  return last.length > 1 ? [importNote('output-merged', last, message)] : []
}

function mappingNote(definition: Definition): ImportNote[] {
  const unmapped = definition.edges.some(({ mapping }) => Object.keys(mapping ?? {}).length === 0)
  const message = {
    en: 'strict_edge_mapping is not applied: an edge without a mapping passes every value.',
    zh: 'strict_edge_mapping 不生效：没有映射的连线会传递全部的值。',
  }
  const strict = runtimeOption(definition, 'strict_edge_mapping', 'strictEdgeMapping')
  return strict && unmapped ? [importNote('strict-mapping-unused', [], message)] : []
}
