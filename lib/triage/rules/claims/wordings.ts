import type { Level } from '../verdict/assess'

export type Claim =
  | 'unaffected'
  | 'affected'
  | 'fixed'
  | 'unfixed'
  | 'uncompromised'
  | 'compromised'
  | 'unattacked'
  | 'unexposed'
  | 'settled'

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i')
}

const HIT = '(?:affected|impacted|vulnerable|susceptible|at risk)'
const MENDED = '(?:fixed|patched|remediated|resolved|upgraded)'
const BROKEN_INTO = '(?:compromised|breached|hacked)'
const BREAK_IN = '(?:compromise|intrusion|breach|(?:security )?incident)(?:e?s)?\\b'
const BE = '(?:is|are|was|were|remains?|(?:has|have)(?: \\w+)? been)'
const ADVERBS = '(?: (?:all|now|still|yet|already|fully|been|currently|confirmed|found|as|to be))*'
const THINGS = '(?:hosts?|systems?|assets?|servers?|units?|machines?|instances?)'
const NONE = `\\b(?:nothing|nobody|none(?: of (?:our|the)(?: \\d+)?(?: ${THINGS})?)?|(?:no|0|zero) ${THINGS})`
const SIGN = '(?:(?:signs?|evidence|indications?|indicators?|traces?) of (?:an? |any )?)?'
const NOT_FOUND = '(?:\\bno|\\bnot (?:find|found|see|seen|detect(?:ed)?|observed?) any|\\bwithout(?: any)?)'
const 无 = '(?:(?:未|没有?)(?:发现|检测到|监测到|出现|发生|见)|不存在|没有|无)(?:任何|存在|有)*'
const 未 = '(?:未曾?|没有?|不会?)'
const 该漏洞 = '(?:(?:该|此|本|这一?|上述|相关)[次个]?)?(?:漏洞|CVE-[\\d-]+)?的?'
const 资产 = '(?:资产|主机|系统|服务器|设备|单位)'

/** Within each subject the denial comes first, since it holds the words of the assertion. */
export const WORDINGS: [Claim, RegExp][][] = [
  [
    [
      'unaffected',
      anyOf(
        `${未}受到?(?:任何)?${该漏洞}(?:影响|波及)`,
        `${无}${资产}?受到?${该漏洞}影响`,
        `(?:不涉及|${无})(?:该|此|相关|上述)漏洞(?!的|利用|被)`,
        '不涉及$|无影响|没有影响|不影响(?=[我本])|不在受?影响范围',
        '(?:未|没有)(?:使用|部署|运行|安装)过?受影响',
        `\\bnot(?! all\\b)${ADVERBS} ${HIT}|\\bunaffected|\\bno impact`,
        `${NONE} ${BE}${ADVERBS} ${HIT}`,
        `${NOT_FOUND} ${HIT} ${THINGS}|${NONE} (?:runs?|ran|uses?) (?:the|an|any) ${HIT}`,
        `\\b${BE}${ADVERBS} (?:safe|secure)$|(?:是|均|都)安全的?$`,
        '\\bnot (?:affect|impact|apply to) (?=us\\b|our\\b|any\\b)',
        `\\bnot (?:run|use) (?:the|an|any) ${HIT}`,
      ),
    ],
    [
      'affected',
      anyOf(`受到?${该漏洞}影响(?![的版范产组主资系])`, '存在(?:该|此)漏洞', `\\b${BE}${ADVERBS} ${HIT}`),
    ],
  ],
  [
    [
      'unfixed',
      anyOf(
        '(?:未|没有)(?:全部|完全|完成)?(?:修复|整改)(?![的主])',
        `\\bnot${ADVERBS} ${MENDED}|\\b${BE}${ADVERBS} un(?:patched|fixed)`,
        `${NONE} ${BE}${ADVERBS} ${MENDED}`,
      ),
    ],
    [
      'fixed',
      anyOf(
        '已经?被?(?:全部|全面|完全|彻底)?(?:完成(?:全部)?(?:漏洞)?)?(?:修复|整改|修补)(?![的主]|\\d)',
        '(?:全部|均)(?:完成)?修复(?![后前的])|(?:修复|整改)(?:工作)?已?(?:全部)?(?:完毕|完成)(?![后前时情])',
        `\\b${BE}${ADVERBS} ${MENDED}|\\b(?:fully|all) ${MENDED}$`,
        `\\b${MENDED} (?:all|every|everything)\\b`,
        '\\b(?:remediation|patching|fixing) (?:is|was|has been) (?:now )?(?:completed?|finished|done)',
      ),
    ],
  ],
  [
    [
      'uncompromised',
      anyOf(
        `(?:${无}${资产}?|${未})(?:被|遭到?|遭受)?(?:成功)?(?:入侵|攻陷|攻破|失陷|(?:网络)?安全事件)`,
        `\\b(?:not|never)${ADVERBS} ${BROKEN_INTO}`,
        `${NONE} ${BE}${ADVERBS} ${BROKEN_INTO}`,
        `${NOT_FOUND} ${SIGN}(?:attacks? or )?${BREAK_IN}`,
      ),
    ],
    [
      'compromised',
      anyOf(
        '(?:被|遭到?)(?:成功)?(?:入侵|攻陷|攻破)(?![的情迹痕风])|已失陷|发生了?(?:入侵|(?:网络)?安全)事件',
        `\\b${BE}${ADVERBS} ${BROKEN_INTO}|\\b${BREAK_IN} ${BE} confirmed`,
      ),
    ],
  ],
  [
    [
      'unattacked',
      anyOf(
        `${无}(?:被|遭)?攻击(?!成功|得手)|${未}(?:遭到?|遭受|受到|被)攻击`,
        `${NOT_FOUND} ${SIGN}attacks?\\b(?! (?:has |have )?succe)|\\bnot${ADVERBS} attacked`,
      ),
    ],
  ],
  [['unexposed', anyOf(`${未}(?:对外|对互联网)?暴露`, `\\bnot${ADVERBS} exposed`, `${NONE} ${BE} exposed`)]],
  [
    [
      'settled',
      anyOf(
        '(?:无需|无须|不需要?|不必)(?:进一步|任何)?(?:处[置理]|整改|修复)',
        '\\bno (?:further )?(?:action|remediation) (?:is )?(?:needed|required)',
      ),
    ],
  ],
]

/** Before a claim, these make it a question, a condition, a plan, the past or a denial of the claim. */
export const HEDGE = anyOf(
  '是否|能否|有无|可能|疑似|或已|如果?(?!下)|若|一旦|假[如设定]|除非|即使|不排除|无法|不能|难以|不代表|不表示|不意味|不等于',
  '并非|不是|[尚还暂]?未(?:能)?(?:确认|核实|证实|确定)|没有证据|待|将|计划|预计|确保|防止|避免|以免|建议|^要求|[须需应](?!用|急)|按(?!.{0,8}要求)|视[为同]',
  '此前|原先|最初|初报|曾(?:经|答复|认为)|最好|最乐观',
  '\\b(?:whether|if|unless|until|once|when|may|might|could|would|should|will|must|possibl[ey]|potentially|assum\\w+|suspect\\w*|treat\\w*|ensure|cannot|can not|unable|unclear|unknown|not|no evidence|too early|previously|earlier|initially|originally|at best|best case)\\b',
)
/** After a claim, these leave it open. */
export const LATE_HEDGE = anyOf(
  '^[^，]{0,8}(?:尚未|尚待|有待|待核|无法|不能|与否|吗|可能性|[前后]$)',
  '\\b(?:if|unless|once|cannot be|(?:is|remains) (?:unknown|unverified|unconfirmed)|not (?:yet )?been (?:verified|confirmed))\\b',
)
/** A clause that opens so makes the rest of its sentence conditional. */
export const CONDITION = anyOf(
  '^(?:如果?(?!下)|若|一旦|假如|待|最好|最乐观)|(?:修复|升级|核实|完成)后$',
  '^(?:if|once|when|unless|should|at best|in the best case)\\b',
)

/** These confine a claim to a part. */
export const PART = anyOf(
  '其[余他它中]|部分|个别|多数|有些|另|除|以外|之外|已(?:反馈|答复|排查|核查)的|版本|厂商|官方',
  '\\b(?:other|others|remaining|rest|some|most|several|except|apart from|besides|but one|of (?:them|these|which)|versions?|vendor|upstream|that (?:replied|answered|responded))\\b',
)
export const COUNT = anyOf(
  '[\\d一二两三四五六七八九十]+\\s*[台家个套]',
  `\\b(?:\\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (?:\\w+ )?${THINGS}`,
)
/** After a claim, a place or a release confines it too. */
export const PLACE = /\b(?:in|on|at|for|among) (?!(?:any|all|our|the (?:logs|records|scope)|this|scope)\b)/i

/** Words of a subject that name nothing in particular. */
export const GENERIC = new RegExp(
  `(?:${[
    '(?:全部|所有)\\s*\\d+\\s*[台家个套]',
    `业务${资产}|${资产}|[我本全](?:单位|公司|[局司委厅部院校行市省区县])|我们|我方|所有|全部|各|所属|下属|相关|有关|现有|信息|应用|网络|受影响|漏洞|问题|隐患|该|此|上述|本次`,
    '目前|当前|现|暂时?|尚|至今|迄今|截至|均|都|皆|也|且|并|但是?|仍然?|已经?|的|对|及|和|与|中|内|在|所查|范围|整体|总体|综上|因此|故|确实|完全|CVE-[\\d-]+',
    `\\ball \\d+|\\b${THINGS}`,
    '\\b(?:we|our|us|the|this|it|a|an|all|every|everything|any|of|there|organi[sz]ation|company|network|environment|estate|affected|vulnerability|flaw|issue)',
    '\\b(?:is|are|was|were|has|have|had|been|do|does|did|and|so|far|thus|therefore|however|overall|also|now|currently|still|in|scope)',
    '[\\s"“”*_]',
  ].join('|')})$`,
  'i',
)
/** What may come before a subject without being part of it. */
export const LEAD_IN = anyOf(
  '(?:我[们局司委厅部院校行]|[我本](?:单位|公司)|\\bwe)$',
  '(?:^|排查|核查|核实|自查|检查|确认|确定|认定|判定|判断|研判|认为|发现|显示|表明|结论[为是]?)$',
  '\\b(?:that|confirm(?:s|ed)?|found|shows?|showed|concludes?|concluded|verified|believe|saw|see)$',
)
/** "None found so far" does not say that there is none. */
export const SO_FAR = anyOf(
  '(?:目前|暂|尚|至今|迄今).{0,30}(?:发现|检测到|监测到|见)|暂无',
  '\\b(?:so far|yet|to date)\\b',
)

const LEVEL = '(?<level>very high|critical|high|medium|moderate|low|none|negligible|严重|高|中|低|无)'
export const LEVEL_WORDINGS = [
  `(?:风险(?:等级|级别|水平)?|^等级)(?:暂定|评定|判定|研判|评估|调整|[降升]|仍|总体|整体|[为是至较很极偏:\\s])*${LEVEL}(?![于法需心的])`,
  `(?:^|[为属于是])${LEVEL}等?风险(?![漏主资端])`,
  `\\brisk(?: level| rating)?(?:[:\\s]+(?:is|remains|now|still|provisionally|rated|assessed|considered|as|very|overall))*[:\\s]+${LEVEL}\\b`,
  `(?:^|\\b(?:is|are|at|as|poses?) (?:an? )?)${LEVEL}[ -]risk\\b(?! (?:vuln|flaw|host))`,
].map((pattern) => new RegExp(pattern, 'i'))
export const NO_RISK = /(?:不存在|没有|无)(?:任何)?(?:安全)?风险|\bno risk\b(?! of)/i

export const LEVEL_OF_WORD: Record<string, Level> = {
  'very high': 'high',
  critical: 'high',
  high: 'high',
  medium: 'medium',
  moderate: 'medium',
  low: 'low',
  minimal: 'low',
  negligible: 'low',
  none: 'none',
  严重: 'high',
  高: 'high',
  中: 'medium',
  低: 'low',
  无: 'none',
}

/** Takes out what could hide a wording from a pattern: full-width forms, invisible marks, Markdown and odd spacing. */
export function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\p{Cf}*`]/gu, '')
    .replaceAll('’', "'")
    .replace(/(?:[^\S\n]|_)+/g, ' ')
    .replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, '')
}
