import { simplified } from '@/lib/base/simplified'

/** What the text after a label, or under a heading, is about. */
export type Field = keyof typeof LABELS

const LABELS = {
  name: '漏洞名称?|漏洞标题|风险名称|隐患名称|名称|漏洞|vulnerability(?: name)?|name',
  id: '(?:漏洞|其他|微步|CVE|CNN?VD|XVE|GHSA|CVE ?/ ?CNN?VD) ?(?:漏洞|公开)?(?:编号|编码|ID)|编号|CVE(?: IDs?|s)?|CNN?VD|(?:vulnerability )?IDs?|identifiers?',
  type: '(?:漏洞|威胁|隐患|风险|问题)类[型别]|(?:vulnerability )?type',
  rating:
    '(?:漏洞)?(?:危害|风险|威胁|危险|严重|综合|安全)?(?:等级|级别|评级|定级|程度)|严重性|(?:severity|risk)(?: level| rating)?|rating',
  exploited:
    '(?:是否)?(?:已|存在|发现)?在野(?:利用|攻击)(?:状态|情况)?|(?:漏洞)?利用(?:状态|情况)|exploit(?:ed|ation)(?: status| in the wild)?',
  safe: '(?:不|未)受影响的?(?:产品)?(?:版本|范围|产品)|(?:其他|升级后的|漏洞)?(?:安全|已?修复|已?修补|已打补丁|固定|最新|补丁修复)的?版本号?|(?:fixed|patched|unaffected|safe) (?:in|versions?|releases?)|(?:products |versions )?not affected',
  versions:
    '(?:已知|目前)?(?:漏洞|受此?漏洞)?(?:受?影响|涉及)的?(?:产品|系统|软件|组件)?[及和与、/]?(?:版本|范围)(?:范围|号|信息|列表|情况|说明|具体列表|[及和与]\\p{sc=Han}{2,4})?|漏洞影响|(?:确认)?漏洞版本|版本影响(?:范围)?|(?:存在漏洞|易受攻击|有漏洞)的?版本|受?影响(?:主体|实体|对象)|漏洞范围|(?:风险|适用)版本|版本(?:范围|号)?|(?:affected|vulnerable|impacted) (?:products? and )?(?:versions?|releases?)|versions?(?: affected)?|affected',
  product:
    '(?:其他)?(?:受?影响|涉及)的?(?:产品|系统|软件|组件)(?:名称)?|(?:产品|软件|组件)(?:名称)?|(?:涉事)?(?:系统|网站)名称|涉事(?:系统|网站)|(?:affected )?(?:products?|software|systems)(?: affected)?',
  fix: '(?:漏洞|官方|临时|安全)?(?:修复|处置|整改|防护|防范|缓解|解决|加固|应对|修补)(?:建议|方案|措施|方法|办法|方式)|(?:通用|正式)(?:修补|防护)(?:建议|方案)|(?:临时缓解|升级修复|正式防护)方案|(?:临时|通用)(?:措施|建议)|建议|安全(?:建议|更新|措施)|升级版本|官方(?:升级|补丁)|漏洞防护|what (?:customers|you) should do|漏洞修[复补]|solutions?|remediation|mitigations?|workarounds?|fix|recommend(?:ations?|ed actions?)',
  address:
    '(?:涉事|漏洞|隐患|问题|风险|受?影响|资产|网站|系统|目标|服务器)的?(?:URL|IP|域名|网址)(?:地址)?|(?:涉事|漏洞|隐患|问题|受?影响|资产|网站|系统|访问)(?:地址|资产)|(?:URL|IP)(?:地址)?|域名|网址',
  conditions:
    '(?:漏洞)?(?:利用|触发|前置|前提|先决|攻击)(?:条件|前提)|(?:所需|需要的?)(?:权限|配置)|pre-?(?:conditions?|requisites?)|required configuration(?: for exposure)?',
  indicators:
    '(?:攻击|入侵|失陷|威胁|检测|流量|日志)(?:特征|指标|痕迹)|(?:漏洞)?(?:排查|检测|自查)(?:方法|方式|要点)|IOCs?(?:信息)?|indicators(?: of compromise)?|detection',
  references:
    '(?:附：?)?(?:参考|相关)(?:链接|资料|信息|文献|阅读|文章)|(?:推荐|往期)(?:阅读|推荐|回顾|文章)|历史漏洞(?:回顾)?|往期\\p{sc=Han}{2,4}|(?:文章|精彩|热文|相关|阅读|好文|更多)推荐|精彩(?:回顾|文章)|references?|see also|related (?:advisories|links)',
  /** What a publisher says of the document itself, and not of a flaw. */
  document: 'TAG|标签|关键[词字]|文档版本|(?:报告|通告|公告)版本',
  other:
    '威胁评估|(?:漏洞)?(?:POC|EXP)(?:下载|情况)?|(?:fofa|hunter|quake|zoomeye|shodan)(?:查询|搜索)?(?:语[句法])?|(?:资产|网络|空间)测绘|环境搭建|复现(?:过程|步骤|环境|情况)|检测工具|漏洞(?:成因|原理)|攻击场景|.{0,8}(?:产品|侧)(?:解决方案|支持|支持情况)|受影响资产情况|时间[线轴]|(?:免责)?声明|技术支持|危害影响|影响面|漏洞(?:概况|简述|分析|复现|评估|评分|介绍|处置|排查)|(?:组件|产品)(?:介绍|简介|描述)|下载(?:链接|地址)|有无修复补丁|公开程度|利用情报|序号|备注|厂商(?:名称)?|供应商|(?:漏洞)?背景(?:介绍|信息)?|(?:漏洞)?(?:描述|概述|详情|简介|危害|情况(?:分析)?|基本情况)|(?:工作|有关|相关|报送|反馈)要求|联系(?:人|电话|方式)|附件\\d?|技术类型|交互要求|[A-Z技术细节 ]{3,5}状态|(?:公开|发布|更新|披露|截止)(?:时间|日期)|CVSS[ \\d.v]{0,6}(?:评分|分数|score)?|no\\.?|#|vendor|summary|description|overview|background|impact|contact|deadline|(?:required )?actions?(?: required)?',
} as const

const ANY_LABEL = Object.values(LABELS).join('|')
const WHOLE = Object.entries(LABELS).map(
  ([field, words]) => [field as Field, new RegExp(`^(?:${words})$`, 'iu')] as const,
)

/** Where a further label starts within a line. */
export const NEXT_LABEL = new RegExp(`(?<=[；;。，]|[^a-z\\s、.)）] )(?=(?:${ANY_LABEL}) ?[：:])`, 'iu')

/** Word's bullet, once its font is lost. */
const WINGDING = /^l(?=[A-Z][a-z]{2}|\p{sc=Han})/u

const BEFORE_A_HEADING = String.raw`(?=(?:影响|受影响的?)(?:版本|范围|产品)[：:]?$|(?:漏洞|修复|处置|参考|复现|版本升|升级版)\p{sc=Han}{1,4}$)`

const NUMBERINGS = [
  /^[一二三四五六七八九十]{1,3} ?[、.]/,
  /^[（(][一二三四五六七八九十]{1,3}[）)]、?/,
  /^(?:漏洞|vulnerability ) ?[一二三四五六七八九十\d]{1,3} ?[：:、. ]/i,
  /^\d{1,3} ?(?:、|\.(?![\dx*]))/,
  new RegExp(String.raw`^\d\.\d{1,2}\.\d[.、 ]?${BEFORE_A_HEADING}`, 'u'),
  new RegExp(String.raw`^[（(]?\d{1,3}[）)]|^[1-9] ${BEFORE_A_HEADING}`, 'u'),
  /^[①-⑳]/,
  new RegExp(
    [
      String.raw`^\d\.\d{1,2} (?!.{0,3}(?:版本?[^检]|系列|分支|[至到及和之以<≤~-]))(?=漏洞|影响|受影响|修复|处置|.{2,60}漏洞|\p{sc=Han}{0,6}(?:建议|措施|链接|方案|升级|检测|排查|防护)$)`,
      String.raw`^\d\.\d{1,2}(?:[.、 ]?${BEFORE_A_HEADING}|(?=[A-Z][A-Za-z]{2}[^，。存]{2,60}(?:漏洞|泄露|执行|绕过|注入|溢出|脚本|提升|读取|上传) ?(?:[（(].{0,60})?$))`,
    ].join('|'),
    'u',
  ),
  /^0(?:[xX]\d\d?|\d)(?: (?=\D)|(?=\p{sc=Han})|(?<=[xX]..))/u,
  /^[一二三四五六七八九十\d](?=漏洞[介概情描]|危害影响|影响范围|修复建议|漏洞防护|(?:漏洞|攻击)(?:检测|排查)$)/,
  /^\d\.0 (?=[A-Z][a-z]+(?: [A-Za-z]+)?$)/,
  /^>{2,} ?/,
  /^\p{Extended_Pictographic}\uFE0F? ?(?=.{2,60}漏洞(?:[（(][^（()）]{1,60}[）)])?$)/u,
  /^#{1,2} /,
  /^#{3,6} /,
]

/** `style` tells the levels of an outline apart, and is `null` for a line with no number. */
export function splitNumbering(line: string): { style: number | null; rest: string } {
  const bare = line
    .replace(/^[•●■◆▪·*\uFFFD-] ?(?=\D)|^[•●■◆▪·*-] |\*\*/g, '')
    .replace(WINGDING, '')
    .trim()
  const style = NUMBERINGS.findIndex((pattern) => pattern.test(bare))
  const pattern = NUMBERINGS[style]
  return pattern
    ? { style, rest: splitNumbering(bare.replace(pattern, '')).rest }
    : { style: null, rest: bare }
}

/** What a designer puts around a Chinese heading: a number, a rule, or the same in English. */
const ORNAMENT =
  /^(?:(?:part|no)\.? ?\d{1,2}|#\d{1,2}|[一二三四五六七八九十壹贰叁肆伍陆] )[ .|]*(?=\p{sc=Han})|(?<=\p{sc=Han}{4}) ?(?:0\d|[—/|-]+|[（(][a-z ]{5,30}[）)])$/giu

export function fieldOf(label: string): Field | null {
  const bare = label
    .replace(ORNAMENT, '')
    .replace(/[（(]\p{sc=Han}{2,10}[）)] ?[：:]?$/u, '')
    .replace(/^[^\p{L}\d#]{1,6}|[」』》]|[【】[\]：:；]|(?<=\p{sc=Han}) | (?=\p{sc=Han})/gu, '')
    .trim()
  if (bare.length > 40) return null
  const plain = simplified(bare)
  return WHOLE.find(([, words]) => words.test(plain))?.[0] ?? null
}

/** `影响版本：9.0`, `【影响版本】9.0`, `影响版本。9.0`, or a heading alone. */
export function splitLabel(text: string): { field: Field; value: string } | null {
  for (const end of [/[：:。】]|$/, / /]) {
    const index = text.search(end)
    const label = text.slice(0, Math.max(index, 0))
    const field = fieldOf(label.replace(/(如下|包括|为)$/, ''))
    // A space ends only a Chinese label: "Fix the flaw" and "Version 2 is safe" are sentences.
    if (field && (text[index] !== ' ' || /^\p{sc=Han}{4,}$/u.test(label)))
      return { field, value: text.slice(index + 1).replace(/^[：: ]+/, '') }
  }
  return null
}

/** The line cannot be the second half of a wrapped one. */
export function startsItem(line: string): boolean {
  const { style, rest } = splitNumbering(line.trim())
  return (
    style !== null ||
    /^[•●■◆▪]/.test(line) ||
    (splitLabel(rest) !== null && !/^[^：:]*。/.test(rest) && !/^(漏洞|版本|产品)$/.test(rest))
  )
}
