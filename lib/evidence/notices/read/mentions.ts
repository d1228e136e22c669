import { isAppError } from '@/lib/base/errors'
import { readSubject } from '@/lib/evidence/model/ids'

/** One flaw, as a sentence names it. */
export interface Mention {
  ids: string[]
  name: FlawName | null
  background: boolean
}

export interface FlawName {
  text: string
  product: string
  type: string
}

const MANNER =
  '(?:(?:远程|本地|任意|前台|后台|未授权|未经授权|存储型|反射型|系统(?=命令)|操作系统(?=命令)|堆|栈|基于[堆栈]的) ?){0,3}'
const TYPE = `${MANNER}(?:(?:代码|命令) ?(?:执行|注入)|(?:SQL|JNDI|XML|模[板版]|(?:SpEL ?|EL ?)?表达式|OGNL|LDAP|CRLF|(?:PHP ?)?对象|参数|外部实体|XML ?外部实体)? ?注入|(?:文件|目录)(?:上传|读取|写入|下载|删除|包含|覆盖|遍历|穿越)|路径(?:遍历|穿越)|反序列化|(?:身份)?(?:身份|认证|验证|鉴权|授权|权限|登录|安全|访问控制|安全功能|沙[箱盒]|规则|限制|签名)绕过|释放后使用|变量覆盖|原型污染|开放重定向|跨站点?脚本(?:攻击)?|弱凭[证据]|输入验证|账[户号]接管|竞态条件|用户登录|密码重置|未授权访问|越权(?:访问)?|(?:权限|特权)提升|提权|(?:敏感)?信息泄[露漏]|拒绝服务|请求走私|条件竞争|内存(?:破坏|损坏)|(?:缓冲区|整数|堆|栈)溢出|越界[读写][取入]?|释放后[重使]用|类型混淆|(?:沙箱|容器)逃逸|跨站(?:脚本|请求伪造)|服务器?端请求伪造|弱口令|默认(?:口令|密码)|硬编码(?:凭据|密钥)?|逻辑|后门|供应链投毒|(?:访问控制|权限管理|输入验证|授权|身份验证|认证)(?:错误|不当|缺陷|缺失)|执行(?:代码|命令)|文件读写|释放后利用|释放重引用|(?:缓冲区)?下溢|源代?码泄[露漏]|用户(?:创建|添加)|越界(?:访问|写)|文件上传限制不当|UAF|密码[修更]改|资源管理错误|欺骗|竞争条件|(?<![a-z])(?:RCE|XSS|SSRF|CSRF|XXE|SSTI|DoS)(?![a-z]))`
const GRAVE = '(?:超?高危|超危|严重|安全|满分|关键|零日){0,2}'
const CHINESE_NAME = new RegExp(`(${TYPE})? ?${GRAVE}漏洞`, 'gi')
const LAST_TYPE = new RegExp(`(${TYPE})? ?${GRAVE}(?:漏洞|$)`, 'i')
const FIRST_TYPE = new RegExp(`(?<=..)${TYPE}(?:$| ?(?:[和与及、致+&/]|导致|可致|${TYPE}).*$)`, 'i')
const ONLY_A_TYPE = new RegExp(`^${TYPE} ?[和与及、/]? ?$`, 'i')
const ENGLISH_TYPE =
  '(?:(?:[Uu]nauthenticated|[Rr]emote|[Ll]ocal|[Aa]rbitrary|OS) ){0,2}(?:(?:[Cc]ode|[Cc]ommand) [Ee]xecution|(?:SQL|[Cc]ommand|[Cc]ode|[Tt]emplate) [Ii]njection|[Aa]uth\\w+ [Bb]ypass|(?:[Pp]ath|[Dd]irectory) [Tt]raversal|[Pp]rivilege [Ee]scalation|[Ff]ile (?:[Uu]pload|[Rr]ead|[Ww]rite)|[Dd]eseriali[sz]ation|[Dd]enial.of.[Ss]ervice|[Bb]uffer [Oo]verflow|[Ii]nformation [Dd]isclosure|[Cc]ross-[Ss]ite [Ss]cripting|RCE|XSS|SSRF)'
const PROPER =
  '(?!(?:An?|The|This|Critical|High|Unauthenticated|Remote|Arbitrary|Multiple|CVE|Versions?)\\b)[A-Z][\\w+-]{0,30}(?: (?!CVE|Remote|SQL [Ii])[A-Z][\\w+-]{0,30}){0,4}?'
const ENGLISH_NAME = new RegExp(
  `(?<type>${ENGLISH_TYPE})(?: [Vv]ulnerability| flaw)? in (?<product>${PROPER.slice(0, -1)})|\\b(?<product2>${PROPER}) (?<type2>${ENGLISH_TYPE})(?: [Vv]ulnerability)?`,
  'g',
)
/** What comes before a product's name in a sentence. */
const LEAD =
  /^.*(?:关于|關於|发现了?|收录了?|披露了?|监[测控]到|包含|通报了?|发布了?|修复了?|修补|公开了|曝出|开展|防范|做好|排查|处置|整改|利用|涉及|针对|包括|以及|其中|由于|鉴于|近日|近期|显示|获悉|报送的|的(?=[A-Za-z])|分别[为是]|[一二三四五六]是|组织|要求|使用|[你贵](?:单位|校|院|局|公司)(?:所属|主办|运营)?)|^[的和及与对在是但](?![信力])/
const GENERIC =
  /^(?:[该此本这其各某有无多两几等请]|厂商|官方|上述|以[上下]|相关|所有|部分|重要|重大|网络|信息|系统$|产品$|软件$|安全|高危|严重|一[个处批]|\d+个|存在|攻击者|历史|已知|典型|主要|重点|常见|另|同时|CNN?VD|新$|零日|0day|更[早低高])/i
/** "帆软报表存在高危漏洞" names a product, and "多款常用的办公软件存在高危漏洞" does not. */
const NAMES_ONE = /^(?!.*(的|多[款个种]|部分|一些|单位)).*存在/
const ID_TOKEN =
  /(?<![a-z])(?:GHSA(?:[-–—][a-z\d]{4}){3}|(?:CVE|XVE|CNN?VD) ?[-–—_]? ?(?:C-)?\d{1,8}(?: ?[-–—_] ?[\dx*]{1,19})?(?:[/、]\d{4,7}(?![\w.年-]))*)/gi
/** "(CVE-…，https://…/XVE-…)" */
const ALIAS_IN_ADDRESS = /(?<=CVE-\d{4}-\d{4,7}[，,] ?)https?:\/\/[\w./]{1,80}\/(XVE-\d{4}-\d+)/g
const SAME_FLAW = /^[^、和及与]{0,8}(对应|即|又称|亦称|别名|编号)|^ ?[（(/]|\b(aka|also|alias)\b/i
const CITED_BEFORE =
  /此前|早前|先前|上一?[个次]|(?<![\w本] ?)之前|去年|历史|例如|[结配]合|类似于?|相同的|不同于|区别于|绕过了?(?=.{0,12}$)(?!.*漏洞)|为修复|曾|继|参[见考]|\b(similar to|previous(ly)?|earlier|unlike|bypass (of|for)|(fix|patch) for|variant of|last year)\b/i
/** The sentence looks back. */
const RETROSPECT = /^(?:此前|早前|去年|早在|.个月前|.{1,2}[天周]前.{0,20}还)(?!.*(?:排查|一并|[此本]次))/
const CITED_AFTER =
  /^[）)]? ?(漏洞)?的?(补丁|修复|安全补丁)[^，。]{0,6}(绕过|不完|不彻底|不充分)|^[）)]? ?(漏洞)?的?(绕过|变种|类似|相似|不同|无关)/

/** "CVE-2021-44228/45046" is two ids. What is not an id gives none. */
function idsOf(token: string): string[] {
  const [first = '', ...more] = token.split(/[/、]/)
  try {
    const ids = readSubject(first).ids
    return [...ids, ...ids.flatMap((id) => more.map((tail) => id.replace(/\d+$/, tail)))]
  } catch (error) {
    if (isAppError(error)) return []
    throw error
  }
}

export function malformedIds(text: string): string[] {
  const tokens = text.match(ID_TOKEN) ?? []
  return [...new Set(tokens.filter((token) => /[-–—_]/.test(token) && idsOf(token).length === 0))]
}

export function withoutIds(text: string): string {
  const bare = text.replace(/[（(][^（()）]{0,120}[）)]/g, (aside) =>
    aside.search(ID_TOKEN) >= 0 ? '' : aside,
  )
  return bare.replace(ID_TOKEN, '').replace(/^[\s：:、，,/—–-]+|[\s：:、，,/。；—–-]+$/g, '')
}

export const schemeOf = (id: string): string => id.slice(0, id.indexOf('-'))

const BANNER =
  /^(?:(?:【[^】]{0,16}】|「[^」]{0,12}」|\[[^\]]{0,12}\]|[^|｜丨∣！!]{0,14}[|｜丨∣！!]|\p{sc=Han}{0,6}(?:预警|通告|提示)[：: -]|(?:CNN?VD|CNCERT)(?:[：: ]?(?=关于)|通报)|[^，。]{0,12}关于|(?:security )?(?:advisory|alert|notice|bulletin)[^:]{0,20}: ) ?){1,3}/iu

/** Without what a publisher puts around a flaw's name: "漏洞预警 | …", "关于…的安全风险通告". */
export function withoutBanner(text: string): string {
  const bare = text.replace(
    /(?<=漏洞|[）)]) ?(?:情况)?的?(?:安全|风险|威胁|预警){0,3}(?:通告|通报|公告|提示|预警|通知)$/,
    '',
  )
  const rest = bare.replace(BANNER, '')
  return /漏洞|CVE-|vulnerab/i.test(rest) || /^[【[「].{0,16}[】\]」].{4}/.test(bare) ? rest : bare
}

/** A headline's words around the product: "警惕Acme…", "Acme曝严重…". */
const BEFORE_THE_PRODUCT =
  /^(?:.*(?:发现|修复|披露|利用|警告|提醒注意|[：:?？])的?(?=.*[A-Za-z]{3})|[你贵](?:单位|校|院|局|公司)(?:所属)?的?|(?:开源|知名|著名|流行|热门|主流).{0,12}(?:平台|工具|框架|软件|系统|库|引擎)(?=[A-Za-z\d])|开展|防范|做好|警惕|最新|紧急|[在之](?=[A-Za-z])) ?/
const AFTER_THE_PRODUCT =
  /(?<=..) ?(?:出现|[再又]?[曝爆现](?=严重|高危|\d|$)|中的|(?:修复|发现|披露|警告|提醒|发布)了?(?![A-Za-z ])|等?多款).*$/

/** The text of a heading or a label, which is a name as a whole. */
export function nameOf(text: string): FlawName {
  const whole = withoutBanner(text)
    .replace(/(?<=\w)存在(?=\w)/, ' ')
    .replace(/存在|被?[爆曝]出|；|^(security )?(advisory|alert|notice|bulletin)[^:]{0,20}: /gi, '')
    .trim()
  const english = [...whole.matchAll(ENGLISH_NAME)][0]?.groups
  if (english)
    return {
      text: whole,
      product: english.product ?? english.product2 ?? '',
      type: english.type ?? english.type2 ?? '',
    }
  const found = LAST_TYPE.exec(whole.replace(/事件(?:分析|通[告报])?$/, ''))
  // In "Acme注入和文件上传漏洞" the product ends at the first weakness.
  const lead = whole
    .slice(0, found?.index)
    .replace(FIRST_TYPE, '')
    .replace(ONLY_A_TYPE, '')
    .replace(/_$/, '')
    .replace(BEFORE_THE_PRODUCT, '')
  return {
    text: whole.replace(/^(?:防范|警惕) ?/, ''),
    product: productIn(lead),
    type: found?.[1]?.trim() ?? '',
  }
}

/** Drops the part of the product that the flaw is in, and its version. */
function productIn(text: string): string {
  return text
    .replace(/(?<=\w) ?["“]\w{3,20}["”]$/, '')
    .replace(AFTER_THE_PRODUCT, '')
    .replace(
      /(?<=.{2}) ?(?:\/[\w/.]+|(?<= )[a-z]+\/[\w/]+\.\w+|(?<= |\p{sc=Han})[\w.-]+ ?(?:接口|参数|方法)|(?<= |-|\p{sc=Han})\w+\.(?:jsp|php|do|as[hmp]x?|action|cgi|sys|dll)\b).*$/u,
      '',
    )
    .replace(/ ?(?:[<≤]|(?<![\w.])[vV]?\d+\.\d).*$/, '')
    .replace(
      /(?: ?(?:中|的|需授权|安全缺陷|多个|多处|等|多款?产品|多版本|(?<=[\w ])多|在野|高危|严重|组件|0day|零日|[-*：:]))+ ?$/i,
      '',
    )
    .trim()
}

function namesIn(sentence: string): { name: FlawName; start: number; end: number }[] {
  const names = []
  let from = 0
  let product = ''
  for (const { 0: written, 1: type = '', index } of sentence.matchAll(CHINESE_NAME)) {
    const before = sentence.slice(Math.max(from, index - 80), index).replace(/[（(][^（()）]*[）)]/g, '')
    const clause = before.split(/[，。；：、,;:“”《》【】（）()]/).at(-1) ?? ''
    const lead = clause
      .replace(/(中|版本)?(被曝|被发现|均|还|也)?存在.*$/, '')
      .replace(/被?[爆曝]出$/, '')
      .replace(LEAD, '')
      .trim()
    from = index + written.length
    // "泛微OA存在SQL注入漏洞和文件上传漏洞" names the product once.
    const shares = lead === '' && type !== '' && /^[、和及与]|^以及/.test(before)
    if (!shares)
      product =
        GENERIC.test(lead) ||
        /[两三四五六七八九十\d]个$/.test(lead) ||
        lead.search(ID_TOKEN) >= 0 ||
        lead.length > 40 ||
        /[可将会能应须是]|导致|通过|造成|配合|组合|提供|一[个种款]|其他|于20\d\d[-年]|[公发]布其/.test(
          lead.replace(/智能|功能|应用|会议|能源/g, ''),
        )
          ? ''
          : productIn(lead.replace(ONLY_A_TYPE, ''))
    if (product.length < 2 || (type === '' && !/[A-Za-z]{2}/.test(product) && !NAMES_ONE.test(clause)))
      continue
    const stem = shares ? product : lead.replace(/(中的?|的|多个)$/, '')
    const text = `${stem}${/\w$/.test(stem) && /^\w/.test(type.trim()) ? ' ' : ''}${type.trim()}漏洞`
    names.push({ name: { text, product, type: type.trim() }, start: index, end: from })
  }
  for (const { 0: text, index } of sentence.matchAll(ENGLISH_NAME))
    names.push({ name: nameOf(text), start: index, end: index + text.length })
  return names
}

/** `listed`: the text is the value of a label such as 漏洞编号, so ids of different kinds are one flaw's. */
export function mentionsIn(written: string, listed = false): Mention[] {
  // An id in an address is cited, and often runs into the text after it.
  const sentence = (/[。，]/.test(written) ? written : withoutBanner(written))
    .replace(ALIAS_IN_ADDRESS, '$1')
    .replace(/https?:\/\/[!-'*-~]+/g, ' ')
  const names = namesIn(sentence)
  const mentions: (Mention & { start: number; end: number })[] = names.map(({ name, start, end }) => ({
    ids: [],
    name,
    background: false,
    start,
    end,
  }))
  const tokens = [...sentence.matchAll(ID_TOKEN)]
  let last: (typeof mentions)[number] | undefined
  for (const { 0: token, index } of tokens) {
    const [before, after] = [
      sentence.slice(Math.max(0, index - 150), index),
      sentence.slice(index + token.length, index + token.length + 30),
    ]
    const clause = before.split(/[，。；;]|, /).at(-1) ?? ''
    const background =
      CITED_BEFORE.test(clause.replace(/绕过 ?漏洞|继续/g, '').replace(/^.*(此次|本次|新的?漏洞)/, '')) ||
      CITED_AFTER.test(after) ||
      RETROSPECT.test(sentence)
    for (const id of idsOf(token)) {
      const gap = last ? sentence.slice(last.end, index) : ''
      const bracketed = /[（(][^（()）]*$/.test(before) && !/[）)]/.test(gap)
      const alias =
        last &&
        gap.length < 30 &&
        !gap.includes('漏洞（') &&
        !last.ids.some((other) => schemeOf(other) === schemeOf(id)) &&
        (listed || bracketed || SAME_FLAW.test(gap))
      const named = mentions.find(
        ({ ids, end }) =>
          ids.length === 0 &&
          end <= index &&
          /^[ ，,]?[（(【[]?[^，。、（(]{0,14}$/.test(sentence.slice(end, index)) &&
          !/^[和及与是]/.test(sentence.slice(end)),
      )
      const described = mentions.find(
        ({ ids, start }) =>
          ids.length === 0 &&
          /^(?:(?:,| is) an? [a-z -]{0,30}|[：:] ?[^，。：:,;；、的在]{2,40})$/.test(
            sentence.slice(index + token.length, start),
          ),
      )
      const heads = /^[：:]/.test(after) && !bracketed
      last = (heads ? described : (named ?? described)) ?? (alias ? last : undefined)
      if (!last) {
        last = { ids: [], name: null, background, start: 0, end: 0 }
        mentions.push(last)
      }
      if (last.ids.length === 0) last.background = background
      last.ids.push(id)
      last.end = index + token.length
    }
  }
  return mentions.map(({ ids, name, background }) => ({ ids, name, background }))
}

export function keyOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}

/** One may be the other with its maker or a description added: 泛微协同办公系统e-cology and e-cology. */
export function sameProduct(a: string, b: string): boolean {
  const [first, second] = [keyOf(a), keyOf(b)]
  if (first === '' || second === '') return false
  if (first.includes(second) || second.includes(first)) return true
  const latin = (key: string): string => key.replace(/[^a-z\d]/g, '')
  return (
    latin(first) === latin(second) && (latin(first).length > 3 || first.slice(0, 2) === second.slice(0, 2))
  )
}
