import type { Phrase } from '@/lib/base/language'
import { say } from '@/lib/base/text'
import { FAMILIES, type WeaknessFamily } from './weakness-families'

export interface Weakness extends WeaknessFamily {
  /** Without the word 漏洞: SQL注入, "SQL injection". */
  name: Phrase
}

type Row = [cwe: number, family: keyof typeof FAMILIES, zh: string, en: string]

const ROWS: Row[] = [
  [20, 'input', '输入验证不当', 'improper input validation'],
  [22, 'path', '路径遍历', 'path traversal'],
  [23, 'path', '相对路径遍历', 'relative path traversal'],
  [27, 'path', '路径遍历', 'path traversal'],
  [35, 'path', '路径遍历', 'path traversal'],
  [36, 'path', '绝对路径遍历', 'absolute path traversal'],
  [59, 'path', '链接跟随', 'link following'],
  [73, 'path', '文件路径外部可控', 'external control of a file path'],
  [74, 'input', '注入', 'injection'],
  [77, 'command', '命令注入', 'command injection'],
  [78, 'command', '操作系统命令注入', 'OS command injection'],
  [79, 'script', '跨站脚本', 'cross-site scripting'],
  [80, 'script', '跨站脚本', 'cross-site scripting'],
  [88, 'command', '参数注入', 'argument injection'],
  [89, 'sql', 'SQL注入', 'SQL injection'],
  [90, 'query', 'LDAP注入', 'LDAP injection'],
  [91, 'query', 'XML注入', 'XML injection'],
  [93, 'protocol', 'CRLF注入', 'CRLF injection'],
  [94, 'code', '代码注入', 'code injection'],
  [95, 'code', '动态求值注入', 'eval injection'],
  [98, 'code', '文件包含', 'file inclusion'],
  [113, 'protocol', 'HTTP响应拆分', 'HTTP response splitting'],
  [116, 'input', '输出转义不当', 'improper output escaping'],
  [117, 'protocol', '日志注入', 'log injection'],
  [119, 'memory', '内存越界访问', 'out-of-bounds memory access'],
  [120, 'memory', '缓冲区溢出', 'buffer overflow'],
  [121, 'memory', '栈缓冲区溢出', 'stack buffer overflow'],
  [122, 'memory', '堆缓冲区溢出', 'heap buffer overflow'],
  [125, 'overread', '越界读取', 'out-of-bounds read'],
  [126, 'overread', '缓冲区越界读取', 'buffer over-read'],
  [129, 'memory', '数组索引验证不当', 'improper array index validation'],
  [134, 'memory', '格式化字符串', 'uncontrolled format string'],
  [190, 'memory', '整数溢出', 'integer overflow'],
  [191, 'memory', '整数下溢', 'integer underflow'],
  [200, 'disclosure', '信息泄露', 'information disclosure'],
  [203, 'disclosure', '响应差异信息泄露', 'observable discrepancy'],
  [208, 'crypto', '时间侧信道', 'timing side channel'],
  [209, 'disclosure', '报错信息泄露', 'disclosure through error messages'],
  [250, 'privilege', '运行权限过高', 'execution with unnecessary privileges'],
  [266, 'privilege', '权限分配错误', 'incorrect privilege assignment'],
  [269, 'privilege', '权限管理不当', 'improper privilege management'],
  [276, 'privilege', '默认权限不当', 'incorrect default permissions'],
  [284, 'authorisation', '访问控制不当', 'improper access control'],
  [285, 'authorisation', '授权不当', 'improper authorisation'],
  [287, 'authentication', '身份认证不当', 'improper authentication'],
  [288, 'authentication', '身份认证绕过', 'authentication bypass'],
  [290, 'authentication', '身份仿冒', 'authentication bypass by spoofing'],
  [295, 'crypto', '证书验证不当', 'improper certificate validation'],
  [306, 'authentication', '身份认证缺失', 'missing authentication'],
  [307, 'authentication', '登录尝试限制不足', 'unrestricted sign-in attempts'],
  [312, 'disclosure', '敏感信息明文存储', 'cleartext storage'],
  [319, 'disclosure', '敏感信息明文传输', 'cleartext transmission'],
  [321, 'crypto', '硬编码密钥', 'hard-coded cryptographic key'],
  [326, 'crypto', '加密强度不足', 'inadequate encryption strength'],
  [327, 'crypto', '不安全加密算法', 'weak cryptographic algorithm'],
  [330, 'crypto', '随机性不足', 'insufficient randomness'],
  [345, 'crypto', '数据真实性验证不足', 'insufficient verification of data'],
  [346, 'browser', '来源验证不当', 'improper origin validation'],
  [347, 'crypto', '签名验证不当', 'improper signature verification'],
  [352, 'browser', '跨站请求伪造', 'cross-site request forgery'],
  [362, 'race', '竞争条件', 'race condition'],
  [364, 'race', '信号处理竞争条件', 'signal handler race condition'],
  [367, 'race', '检查与使用时间差竞争', 'time-of-check to time-of-use race'],
  [369, 'outage', '除零错误', 'division by zero'],
  [384, 'authentication', '会话固定', 'session fixation'],
  [385, 'crypto', '时间侧信道', 'timing side channel'],
  [400, 'outage', '资源耗尽', 'uncontrolled resource consumption'],
  [401, 'outage', '内存泄漏', 'memory leak'],
  [404, 'outage', '资源释放不当', 'improper resource release'],
  [415, 'memory', '内存重复释放', 'double free'],
  [416, 'memory', '释放后使用', 'use after free'],
  [426, 'privilege', '不可信搜索路径', 'untrusted search path'],
  [427, 'privilege', '搜索路径不受控', 'uncontrolled search path'],
  [434, 'upload', '任意文件上传', 'unrestricted file upload'],
  [444, 'protocol', 'HTTP请求走私', 'HTTP request smuggling'],
  [476, 'outage', '空指针解引用', 'null pointer dereference'],
  [494, 'upload', '下载内容完整性校验缺失', 'download without an integrity check'],
  [502, 'objects', '反序列化', 'unsafe deserialisation'],
  [506, 'backdoor', '恶意代码植入', 'embedded malicious code'],
  [522, 'disclosure', '凭据保护不足', 'insufficient protection of credentials'],
  [532, 'disclosure', '日志信息泄露', 'disclosure through log files'],
  [552, 'disclosure', '文件未授权访问', 'unauthorised file access'],
  [601, 'browser', '开放重定向', 'open redirect'],
  [611, 'fetch', 'XML外部实体注入', 'XML external entity injection'],
  [613, 'authentication', '会话过期不当', 'insufficient session expiry'],
  [617, 'outage', '可触发断言', 'reachable assertion'],
  [639, 'authorisation', '对象级越权访问', 'insecure direct object reference'],
  [640, 'authentication', '密码找回机制缺陷', 'weak password recovery'],
  [643, 'query', 'XPath注入', 'XPath injection'],
  [674, 'outage', '递归失控', 'uncontrolled recursion'],
  [693, 'input', '保护机制失效', 'protection mechanism failure'],
  [732, 'privilege', '关键资源权限不当', 'incorrect resource permissions'],
  [754, 'input', '异常情况检查不当', 'improper check for unusual conditions'],
  [755, 'input', '异常处理不当', 'improper exception handling'],
  [770, 'outage', '资源分配无限制', 'unlimited resource allocation'],
  [787, 'memory', '越界写入', 'out-of-bounds write'],
  [798, 'authentication', '硬编码凭据', 'hard-coded credentials'],
  [835, 'outage', '无限循环', 'infinite loop'],
  [843, 'memory', '类型混淆', 'type confusion'],
  [862, 'authorisation', '授权缺失', 'missing authorisation'],
  [863, 'authorisation', '授权错误', 'incorrect authorisation'],
  [908, 'overread', '未初始化资源使用', 'use of an uninitialised resource'],
  [917, 'code', '表达式注入', 'expression language injection'],
  [918, 'fetch', '服务端请求伪造', 'server-side request forgery'],
  [943, 'query', '查询注入', 'query injection'],
  [1321, 'input', '原型污染', 'prototype pollution'],
  [1333, 'outage', '正则表达式拒绝服务', 'regular expression denial of service'],
  [1336, 'code', '模板注入', 'template injection'],
]

/** By CWE id, as `CWE-89`. An id that is not here is cited by number and given no description. */
export const WEAKNESSES: Readonly<Record<string, Weakness>> = Object.fromEntries(
  ROWS.map(([cwe, family, zh, en]) => [`CWE-${cwe}`, { name: say(zh, en), ...FAMILIES[family] }]),
)

/** Classes so broad that any other id on the same record says more. */
const BROAD = new Set(['CWE-20', 'CWE-74', 'CWE-284', 'CWE-693'])

/** The most telling of the ids that are listed here. */
export function mainWeakness(ids: string[]): (Weakness & { id: string }) | null {
  const known = ids.filter((each) => Object.hasOwn(WEAKNESSES, each))
  const id = known.find((each) => !BROAD.has(each)) ?? known[0]
  const weakness = id && WEAKNESSES[id]
  return weakness ? { id, ...weakness } : null
}
