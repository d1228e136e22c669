import type { Phrase } from '@/lib/base/language'
import { FAMILIES, type WeaknessFamily } from './weakness-families'

export interface Weakness extends WeaknessFamily {
  /** Without the word 漏洞: SQL注入, "SQL injection". */
  name: Phrase
}

type Row = [cwe: number, family: keyof typeof FAMILIES, name: Phrase]

const ROWS: Row[] = [
  [20, 'input', { en: 'improper input validation', zh: '输入验证不当' }],
  [22, 'path', { en: 'path traversal', zh: '路径遍历' }],
  [23, 'path', { en: 'relative path traversal', zh: '相对路径遍历' }],
  [27, 'path', { en: 'path traversal', zh: '路径遍历' }],
  [35, 'path', { en: 'path traversal', zh: '路径遍历' }],
  [36, 'path', { en: 'absolute path traversal', zh: '绝对路径遍历' }],
  [59, 'path', { en: 'link following', zh: '链接跟随' }],
  [73, 'path', { en: 'external control of a file path', zh: '文件路径外部可控' }],
  [74, 'input', { en: 'injection', zh: '注入' }],
  [77, 'command', { en: 'command injection', zh: '命令注入' }],
  [78, 'command', { en: 'OS command injection', zh: '操作系统命令注入' }],
  [79, 'script', { en: 'cross-site scripting', zh: '跨站脚本' }],
  [80, 'script', { en: 'cross-site scripting', zh: '跨站脚本' }],
  [88, 'command', { en: 'argument injection', zh: '参数注入' }],
  [89, 'sql', { en: 'SQL injection', zh: 'SQL注入' }],
  [90, 'query', { en: 'LDAP injection', zh: 'LDAP注入' }],
  [91, 'query', { en: 'XML injection', zh: 'XML注入' }],
  [93, 'protocol', { en: 'CRLF injection', zh: 'CRLF注入' }],
  [94, 'code', { en: 'code injection', zh: '代码注入' }],
  [95, 'code', { en: 'eval injection', zh: '动态求值注入' }],
  [98, 'code', { en: 'file inclusion', zh: '文件包含' }],
  [113, 'protocol', { en: 'HTTP response splitting', zh: 'HTTP响应拆分' }],
  [116, 'input', { en: 'improper output escaping', zh: '输出转义不当' }],
  [117, 'protocol', { en: 'log injection', zh: '日志注入' }],
  [119, 'memory', { en: 'out-of-bounds memory access', zh: '内存越界访问' }],
  [120, 'memory', { en: 'buffer overflow', zh: '缓冲区溢出' }],
  [121, 'memory', { en: 'stack buffer overflow', zh: '栈缓冲区溢出' }],
  [122, 'memory', { en: 'heap buffer overflow', zh: '堆缓冲区溢出' }],
  [125, 'overread', { en: 'out-of-bounds read', zh: '越界读取' }],
  [126, 'overread', { en: 'buffer over-read', zh: '缓冲区越界读取' }],
  [129, 'memory', { en: 'improper array index validation', zh: '数组索引验证不当' }],
  [134, 'memory', { en: 'uncontrolled format string', zh: '格式化字符串' }],
  [190, 'memory', { en: 'integer overflow', zh: '整数溢出' }],
  [191, 'memory', { en: 'integer underflow', zh: '整数下溢' }],
  [200, 'disclosure', { en: 'information disclosure', zh: '信息泄露' }],
  [203, 'disclosure', { en: 'observable discrepancy', zh: '响应差异信息泄露' }],
  [208, 'crypto', { en: 'timing side channel', zh: '时间侧信道' }],
  [209, 'disclosure', { en: 'disclosure through error messages', zh: '报错信息泄露' }],
  [250, 'privilege', { en: 'execution with unnecessary privileges', zh: '运行权限过高' }],
  [266, 'privilege', { en: 'incorrect privilege assignment', zh: '权限分配错误' }],
  [269, 'privilege', { en: 'improper privilege management', zh: '权限管理不当' }],
  [276, 'privilege', { en: 'incorrect default permissions', zh: '默认权限不当' }],
  [284, 'authorisation', { en: 'improper access control', zh: '访问控制不当' }],
  [285, 'authorisation', { en: 'improper authorisation', zh: '授权不当' }],
  [287, 'authentication', { en: 'improper authentication', zh: '身份认证不当' }],
  [288, 'authentication', { en: 'authentication bypass', zh: '身份认证绕过' }],
  [290, 'authentication', { en: 'authentication bypass by spoofing', zh: '身份仿冒' }],
  [295, 'crypto', { en: 'improper certificate validation', zh: '证书验证不当' }],
  [306, 'authentication', { en: 'missing authentication', zh: '身份认证缺失' }],
  [307, 'authentication', { en: 'unrestricted sign-in attempts', zh: '登录尝试限制不足' }],
  [312, 'disclosure', { en: 'cleartext storage', zh: '敏感信息明文存储' }],
  [319, 'disclosure', { en: 'cleartext transmission', zh: '敏感信息明文传输' }],
  [321, 'crypto', { en: 'hard-coded cryptographic key', zh: '硬编码密钥' }],
  [326, 'crypto', { en: 'inadequate encryption strength', zh: '加密强度不足' }],
  [327, 'crypto', { en: 'weak cryptographic algorithm', zh: '不安全加密算法' }],
  [330, 'crypto', { en: 'insufficient randomness', zh: '随机性不足' }],
  [345, 'crypto', { en: 'insufficient verification of data', zh: '数据真实性验证不足' }],
  [346, 'browser', { en: 'improper origin validation', zh: '来源验证不当' }],
  [347, 'crypto', { en: 'improper signature verification', zh: '签名验证不当' }],
  [352, 'browser', { en: 'cross-site request forgery', zh: '跨站请求伪造' }],
  [362, 'race', { en: 'race condition', zh: '竞争条件' }],
  [364, 'race', { en: 'signal handler race condition', zh: '信号处理竞争条件' }],
  [367, 'race', { en: 'time-of-check to time-of-use race', zh: '检查与使用时间差竞争' }],
  [369, 'outage', { en: 'division by zero', zh: '除零错误' }],
  [384, 'authentication', { en: 'session fixation', zh: '会话固定' }],
  [385, 'crypto', { en: 'timing side channel', zh: '时间侧信道' }],
  [400, 'outage', { en: 'uncontrolled resource consumption', zh: '资源耗尽' }],
  [401, 'outage', { en: 'memory leak', zh: '内存泄漏' }],
  [404, 'outage', { en: 'improper resource release', zh: '资源释放不当' }],
  [415, 'memory', { en: 'double free', zh: '内存重复释放' }],
  [416, 'memory', { en: 'use after free', zh: '释放后使用' }],
  [426, 'privilege', { en: 'untrusted search path', zh: '不可信搜索路径' }],
  [427, 'privilege', { en: 'uncontrolled search path', zh: '搜索路径不受控' }],
  [434, 'upload', { en: 'unrestricted file upload', zh: '任意文件上传' }],
  [444, 'protocol', { en: 'HTTP request smuggling', zh: 'HTTP请求走私' }],
  [476, 'outage', { en: 'null pointer dereference', zh: '空指针解引用' }],
  [494, 'upload', { en: 'download without an integrity check', zh: '下载内容完整性校验缺失' }],
  [502, 'objects', { en: 'unsafe deserialisation', zh: '反序列化' }],
  [506, 'backdoor', { en: 'embedded malicious code', zh: '恶意代码植入' }],
  [522, 'disclosure', { en: 'insufficient protection of credentials', zh: '凭据保护不足' }],
  [532, 'disclosure', { en: 'disclosure through log files', zh: '日志信息泄露' }],
  [552, 'disclosure', { en: 'unauthorised file access', zh: '文件未授权访问' }],
  [601, 'browser', { en: 'open redirect', zh: '开放重定向' }],
  [611, 'fetch', { en: 'XML external entity injection', zh: 'XML外部实体注入' }],
  [613, 'authentication', { en: 'insufficient session expiry', zh: '会话过期不当' }],
  [617, 'outage', { en: 'reachable assertion', zh: '可触发断言' }],
  [639, 'authorisation', { en: 'insecure direct object reference', zh: '对象级越权访问' }],
  [640, 'authentication', { en: 'weak password recovery', zh: '密码找回机制缺陷' }],
  [643, 'query', { en: 'XPath injection', zh: 'XPath注入' }],
  [674, 'outage', { en: 'uncontrolled recursion', zh: '递归失控' }],
  [693, 'input', { en: 'protection mechanism failure', zh: '保护机制失效' }],
  [732, 'privilege', { en: 'incorrect resource permissions', zh: '关键资源权限不当' }],
  [754, 'input', { en: 'improper check for unusual conditions', zh: '异常情况检查不当' }],
  [755, 'input', { en: 'improper exception handling', zh: '异常处理不当' }],
  [770, 'outage', { en: 'unlimited resource allocation', zh: '资源分配无限制' }],
  [787, 'memory', { en: 'out-of-bounds write', zh: '越界写入' }],
  [798, 'authentication', { en: 'hard-coded credentials', zh: '硬编码凭据' }],
  [835, 'outage', { en: 'infinite loop', zh: '无限循环' }],
  [843, 'memory', { en: 'type confusion', zh: '类型混淆' }],
  [862, 'authorisation', { en: 'missing authorisation', zh: '授权缺失' }],
  [863, 'authorisation', { en: 'incorrect authorisation', zh: '授权错误' }],
  [908, 'overread', { en: 'use of an uninitialised resource', zh: '未初始化资源使用' }],
  [917, 'code', { en: 'expression language injection', zh: '表达式注入' }],
  [918, 'fetch', { en: 'server-side request forgery', zh: '服务端请求伪造' }],
  [943, 'query', { en: 'query injection', zh: '查询注入' }],
  [1321, 'input', { en: 'prototype pollution', zh: '原型污染' }],
  [1333, 'outage', { en: 'regular expression denial of service', zh: '正则表达式拒绝服务' }],
  [1336, 'code', { en: 'template injection', zh: '模板注入' }],
]

/** By CWE id, as `CWE-89`. An id that is not here is cited by number and given no description. */
export const WEAKNESSES: Readonly<Record<string, Weakness>> = Object.fromEntries(
  ROWS.map(([cwe, family, name]) => [`CWE-${cwe}`, { name, ...FAMILIES[family] }]),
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
