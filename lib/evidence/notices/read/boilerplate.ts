// What stands in a notice and says nothing of the flaw's scope: a proof of concept, and the publisher's own pages.

const CODE = new RegExp(
  [
    String.raw`^(?:GET|POST|PUT|DELETE|HEAD|OPTIONS|PATCH) \S|\bHTTP/[12](?:\.\d)?(?:$| \d{3}|Host)`,
    '^(?:Host|User-Agent|Accept(?:-[A-Z][a-z]+)?|Content-[A-Z][a-z]+|Cookie|Connection|Referer|Origin|Authorization|Pragma|Cache-Control|Upgrade-Insecure-Requests|X-[\\w-]{2,40}):',
    '^</?[a-zA-Z!?%][^<≤]{0,200}>',
    String.raw`^(?:[$#] [a-z./]|(?:sudo|docker|python3?|java -|curl -|wget|git clone|tar -|cd /|import|def|class|reg add)(?<![a-z]$)\b(?! ?[<≤=>v\d]| [A-Z]|-[a-z]+ ?[<≤]|[^ -~]))`,
    String.raw`^[\w.-]{1,40} ?={1,2} ?["'{[]|^[\w.]{1,80}\([^()]{0,200}[=",][^()]{0,200}\)[;:]?$|[{}];?$`,
  ].join('|'),
)
/** A key of a scanner's template. In an English notice the same words are labels. */
const TEMPLATE_KEY = /^(?:- )?[a-z][a-z-]{1,24}:(?: (?![<≤]|v?\d)|$)/

export function isCode(line: string, isChinese: boolean): boolean {
  return CODE.test(line) || (isChinese && TEMPLATE_KEY.test(line) && !/\d\.\d|CVE-/.test(line))
}

/** A table of the publisher's own products, and of the rules that they need. */
export function isCoverageTable(headings: string[]): boolean {
  return (
    /^(?:安全|防护)*产品(?:名称)?$/.test(headings[0] ?? '') &&
    headings.some((heading) => /^.{0,6}(?:覆盖|规则|升级包|防护产品|检测能力).{0,6}$/.test(heading))
  )
}

/** The places of the lines of a table of contents, which words the flaws otherwise than their sections do. */
export function findContents(lines: string[]): Set<number> {
  const start = lines.findIndex((line) => /^目 ?录$/.test(line)) + 1
  const after = start > 0 ? lines.slice(start) : []
  const length = after.findIndex(
    (line, place) => !/^\d{1,2}[.、]/.test(line) || (place > 0 && /^1[.、]/.test(line)),
  )
  return new Set(after.slice(0, Math.max(length, 0)).map((_, place) => start + place))
}
