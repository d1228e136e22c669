import { isIp } from '@/lib/base/tables/cells'
import { type CountHeadings, hasHeader, LINE_END, TERMINAL_COLOUR } from '@/lib/base/tables/read-text'
import { type ListedPackage, readPackageLine } from './package-lines'

export interface ListedHost {
  /** `null` until a prompt or a line names one. */
  host: string | null
  ip: string | null
  line: number
  packages: (ListedPackage & { line: number })[]
}

export interface PackageList {
  hosts: ListedHost[]
  /** The numbers of the lines that are neither a package nor what a shell prints round them. */
  unread: number[]
  /** Packages that dpkg knows, but that are not installed. */
  removed: number[]
  /** Packages whose name or version a narrow terminal may have cut. They have no version. */
  cut: number[]
}

/** `[root@web ~]# …`, `(venv) me@web:~$ …`, `web:~ # …`, `$ …` and `PS C:\> …`. */
const PROMPT =
  /^(?:\([\w.-]+\) ?)?(?:\[[\w.-]+@([\w.-]+) [^\]]*\][#$]|(?:[\w.-]+@)?([\w.-]+):[~/][^#$]*[#$]|\$(?= |$)|(?:PS )?[A-Z]:\\[^>]*>) ?(.*)$/
const LISTS = /\b(rpm|dpkg|pip3?|yum|dnf|apt|apk|jar|ls)\b/
/** What such a command prints is not about the host of its prompt. */
const ELSEWHERE = /^(?:.*[;|&] *(?:do )?)?(?:sudo )?(p?ssh|sshpass|ansible|salt|docker|podman|kubectl) /
const ANSIBLE = / \| (CHANGED|SUCCESS|FAILED!?|UNREACHABLE!)( \| rc=\d+ >>| => \{)$/
/** Headings, rules and comments, in English and as a Chinese locale prints them. */
const AROUND =
  /^(Desired=|期望状态|\| ?(Status=|状态)|\|\/ |\|\|\/ |[+= -]+$|```|#|Listing\.\.\.|正在列表|Installed Packages|已安装的软件包|Loaded plugins|已加载插件|WARNING: apt|\[notice\]|(total|总用量|总计) \d|[./]\S*:$)/
const PIP_HEADING = /^Package +Version( +[A-Z].*)?$/
const REMOVED = /^[uihrp][nc]R?\s+[a-z\d]\S+\s+(\d|<)/
const HOST_LABEL = /^(?:# ?)?(?:host(?:name)?|ip|主机名?)\s*[:：]\s*/i
const ASKS_NAME = /[#$>] ?hostname( -\w)?$/
/** What a script prints between hosts: `=== web ===`, `[web]`. */
const FRAME = /^[=*[-]+ ?([^=*\]]+?) ?[=*\]-]+$/
const HOST_NAME = /^[\p{L}\d][\p{L}\d_.-]{0,99}$/u
const FILE_NAME = /\.(txt|xml|md|properties|ya?ml|json|conf|sh|bat|so|dll|zip|gz|bak|old|log|class|[jw]ar)$/i
const LONGEST_PROMPT = 1_000
const SAMPLE = { characters: 64_000, lines: 300 }

/** Whether its start is mostly packages, or has the command that lists them, and no table's header. */
export function isPackageList(text: string, countHeadings: CountHeadings): boolean {
  const head = text.slice(0, SAMPLE.characters).split(LINE_END, SAMPLE.lines)
  const { hosts, unread } = readPackageList(head.join('\n'))
  const packages = hosts.flatMap((each) => each.packages)
  const commands = head.map((line) => PROMPT.exec(line.slice(0, LONGEST_PROMPT))?.[3] ?? '')
  const isUnderPrompt = hosts.length > 0 && commands.some((command) => LISTS.test(command))
  if (!isUnderPrompt && (packages.length === 0 || packages.length < unread.length)) return false
  return !hasHeader(head.slice(0, packages[0] && packages[0].line - 1).join('\n'), countHeadings)
}

/** What `rpm -qa`, `dpkg -l`, `pip freeze` and their like print, for one host or several. */
export function readPackageList(text: string): PackageList {
  const lines = joinWrapped(text.replace(TERMINAL_COLOUR, '').split(LINE_END).map(cleanLine))
  const list: PackageList = { hosts: [], unread: [], removed: [], cut: [] }
  const isCut = findCutLines(lines)
  let [isPipList, shell, isNamed] = [false, '', false]
  const open = (named: Pick<ListedHost, 'host' | 'ip'>, line: number): ListedHost => {
    const opened = { ...named, line, packages: [] }
    list.hosts.push(opened)
    return opened
  }
  for (const [at, written] of lines.entries()) {
    if (written === '') continue
    const line = at + 1
    const prompt = PROMPT.exec(written.slice(0, LONGEST_PROMPT))
    const packages = prompt ? null : readPackageLine(written, isPipList)
    const named = prompt || packages ? null : readHostLine(lines, at)
    // A prompt with no command shows nothing of its host.
    if (prompt?.[3] === '') continue
    if (prompt) {
      const isElsewhere = ELSEWHERE.test(prompt[3] ?? '')
      const name = isElsewhere ? '' : (prompt[1] ?? prompt[2] ?? shell)
      // A line just above the prompt says better what the host is called.
      if ((isElsewhere || name !== shell) && !isNamed)
        open({ host: /^(localhost|$)/.test(name) ? null : name, ip: null }, line)
      shell = name
      isNamed = false
      isPipList = false
    } else if (packages) {
      const current = list.hosts.at(-1) ?? open({ host: null, ip: null }, line)
      if (isCut(written)) list.cut.push(line)
      for (const each of packages)
        current.packages.push({ ...each, ...(isCut(written) && { version: null }), line })
      isNamed = false
    } else if (named) {
      const last = list.hosts.at(-1)
      if (last?.packages.length === 0 && ASKS_NAME.test(lines[at - 1] ?? '')) list.hosts.pop()
      open(named, line)
      isNamed = true
      isPipList = false
    } else if (PIP_HEADING.test(written) && /^-+ +-[ -]*$/.test(lines[at + 1] ?? '')) isPipList = true
    else if (REMOVED.test(written)) list.removed.push(line)
    else if (!AROUND.test(written)) list.unread.push(line)
  }
  const hosts = list.hosts.filter(({ host, packages }) => host !== null || packages.length > 0)
  return { ...list, hosts }
}

function cleanLine(line: string): string {
  return line
    .replace(/\p{Cf}/gu, '')
    .replace(/[^\S\t]/g, ' ')
    .trim()
}

/** yum moves the version to the next line after a long name. */
function joinWrapped(lines: string[]): string[] {
  for (const [at, line] of lines.entries()) {
    if (!/^\S+\.(x86_64|aarch64|noarch|i686)$/.test(line)) continue
    if (
      /^\d\S*-\S+(\s+(@\S+|installed))?$/.test(lines[at + 1] ?? '') &&
      !readPackageLine(lines[at + 1] ?? '', false)
    )
      lines.splice(at, 2, `${line} ${lines[at + 1]}`, '')
  }
  return lines
}

/** A name, an address or both. Among a folder's files a lone word is a host only if it is numbered like one. */
function readHostLine(lines: string[], at: number): Pick<ListedHost, 'host' | 'ip'> | null {
  const written = lines[at] ?? ''
  if (written.length > 200) return null
  const words = written
    .replace(HOST_LABEL, '')
    .replace(ANSIBLE, '')
    .replace(FRAME, '$1')
    .replace(/^#+ ?/, '')
    .split(/[\s,，()（）：]+|:$/)
    .filter(Boolean)
  const [ips, names] = [words.filter(isIp), words.filter((word) => !isIp(word))]
  const [[ip = null], [name]] = [ips, names]
  if (words.length === 0 || ips.length > 1 || names.length > 1) return null
  if (name && (!HOST_NAME.test(name) || FILE_NAME.test(name) || AROUND.test(name))) return null
  const above = lines[at - 1] ?? ''
  const isFirst = (above === '' || above.startsWith('```')) && !written.startsWith('#')
  const isSetApart =
    isFirst || ASKS_NAME.test(above) || [HOST_LABEL, FRAME, ANSIBLE].some((mark) => mark.test(written))
  return ip || isSetApart || /^[^.]*(-\d+|\d\d)$/.test(name ?? '') ? { host: name ?? ip, ip } : null
}

/** An older dpkg fits its columns to the terminal. That shows in how many descriptions end where the rule does. */
function findCutLines(lines: string[]): (line: string) => boolean {
  const cutRules = new Set<string>()
  const rules = new Map<string, string>()
  let [rule, full] = ['', 0]
  for (const line of lines) {
    if (/^\+\+\+-=+-=+-/.test(line)) [rule, full] = [line, 0]
    else if (rule) {
      rules.set(line, rule)
      if (line.length === rule.length && ++full > 2) cutRules.add(rule)
    }
  }
  return (line) => {
    const own = rules.get(line) ?? ''
    if (!cutRules.has(own)) return false
    const [, name = '', version = ''] = line.split(/\s+/)
    const [, nameRule = '', versionRule = ''] = own.split('-')
    return (name.length >= nameRule.length && !name.includes(':')) || version.length >= versionRule.length
  }
}
