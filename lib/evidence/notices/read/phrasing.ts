// Prose words a range in many orders. These put it in the one that a line of versions has.

const NUMBER = String.raw`\d{1,6}(?:\.\d{1,6}){0,2}`
const BEFORE = ' ?(?:版本)? ?[之以]前'
const NAME = String.raw`(?!Windows|Linux|Mac)[A-Z][\w+-]{1,30}(?: [A-Z][\w+-]{1,30}){0,3}`

const REWRITES = (
  [
    // QX100、QX200，所有7.0及以下版本
    [
      String.raw`^(?:[\w ]{1,12}系列[：:] ?)?((?:[A-Z][\w -]{1,30}[、和] ?){0,20}[A-Z][\w -]{1,30})[，：]所有(?=v?\d+\.\d)`,
      '$1 ',
    ],
    [String.raw`[，,] ?(?:受?影响的?)?版本(?:范围|号)?[为是] ?(?=v?\d+\.\d)`, ' '],
    // 4.2（2014年12月发布）
    [String.raw`(?<=\d) ?[（(]于?20\d\d年[\d月日]{0,6}(?:发布)?[）)]`, ''],
    [String.raw`(?<=[、和及，] ?)(?=Server ?20\d\d)`, 'Windows '],
    // MicrosoftOffice
    [String.raw`\bMicrosoft(?=[A-Z][a-z]|365)`, 'Microsoft '],
    // 10.2.x，在10.2.9之前
    [
      String.raw`(?<![\d.])(${NUMBER})\.x(?:版本)?[，,] ?(?:在|且|但)? ?(\1\.\d[\w.-]{0,20})${BEFORE}`,
      '$1.x < $2',
    ],
    // 10.2.9之前的10.2版本
    [
      String.raw`(?<![\w.])v?((${NUMBER})\.\d[\w-]{0,20})${BEFORE}的 ?v?\2(?:\.x)?(?![\d.]) ?(?:版本|系列|分支)?`,
      '>= $2.0 < $1',
    ],
    // 低于10.2.9的10.2.x
    [String.raw`[低早小]于 ?v?((${NUMBER})\.\d[\w-]{0,20}) ?的 ?\2\.[x0](?![\d.])`, '>= $2.0 < $1'],
    // 10.2.x（10.2.9以前）
    [
      String.raw`(?<![\d.])(${NUMBER})(?:\.x)? ?(?:版本)?[（(](\d+\.\d[\w.-]{0,20})${BEFORE}的?(?:版本)?[）)]`,
      '>= $1 < $2',
    ],
    [String.raw`\b([vV])[. ](?=\d+\.\d)`, '$1'],
    // 10.2：受影响版本低于10.2.9
    [String.raw`(?<![\d.])(\d{1,4}\.\d{1,4})[：:] ?受影响的?版本[为是]?(?=[低早小]于|<)`, '$1.x '],
    // 10.2 for Linux及以下
    [String.raw`(?<=\d) for (?:Windows|Linux|Mac)(?=[及或][以更之])`, ''],
    // 所有版本的Acme（…）均受影响
    [`^所有版本的 ?(${NAME}) ?(?:（[^（）]{1,60}）)?(?=[均都]受)`, '$1 所有版本'],
    // Acme < Acme 10.2.9
    [String.raw`^(\D{2,60}?) ?(<=?|≤) ?\1 ?(?=v?\d)`, '$1 $2 '],
    // 10.2.9之前的Acme
    [
      String.raw`(?<=^|\p{sc=Han} ?)(v?\d+\.\d[\w.-]{0,20})${BEFORE}的(?:所有)? ?(${NAME})(?![\w.]| ?\d)`,
      ' $2 < $1',
    ],
  ] as const
).map(([pattern, replacement]): [RegExp, string] => [new RegExp(pattern, 'gu'), replacement])

/** A line of its own in brackets, which takes versions out of the list above it. */
const SAFE_ASIDE = /^[（(]([\w .、，和及]{3,120}(?:版本)?均?不受.{0,3}影响)[）)]$/

const SERVERS = '2000/2003/2003 R2/2008/2008 R2/2012/2012 R2/2016/2019/2022/2025'.split('/')
const SERVER_SPAN =
  /Windows ?Server ?从?(20\d\d)(?:版本)? ?[-~至到] ?(?:Windows ?Server ?)?(20\d\d)(?: ?的?(?:所有)?版本)?/g

/** Releases are matched by name, so a span of them is spelt out. */
function listServers(span: string, first: string, last: string): string {
  const within = SERVERS.filter((release) => release >= first && release.slice(0, 4) <= last)
  return within.length > 0 ? `Windows Server ${within.join('/')}` : span
}

const FEATURES = '1507 1511 1607 1703 1709 1803 1809 1903 1909 2004 20H2 21H1 21H2 22H2 23H2 24H2 25H2'.split(
  ' ',
)
const FEATURE_SPAN = /(Win(?:dows)? ?1[01]) (?:Version )?(\d\d[\dH]\d) ?[-~至到] ?(\d\d[\dH]\d)/g

function listFeatures(span: string, system: string, first: string, last: string): string {
  const [start = -1, end = -1] = [first, last].map((each) => FEATURES.indexOf(each))
  return start < 0 || end <= start
    ? span
    : FEATURES.slice(start, end + 1)
        .map((each) => `${system} ${each}`)
        .join('、')
}

/** 用友 runs a release into its product's name. Another maker's NC65 is a model. */
function partYonyou(sentence: string): string {
  return sentence
    .replace(/(?:用友 ?)?(?<![\w-])NC([56])(\d)(?![\w.-])/g, '用友NC $1.$2')
    .replace(/(?:用友 ?)?(?<![\w-])NCC ?(?=[12]\d[01]\d(?![\w.-]))/g, '用友NC Cloud V')
}

export function rephrase(written: string, products: string[]): string {
  const sentence = products.some((product) => product.includes('用友')) ? partYonyou(written) : written
  const whole = sentence.replace(SAFE_ASIDE, (_, aside: string) => aside.replace(/(?<=\d)， ?(?=\d)/g, '、'))
  return REWRITES.reduce(
    (text, [pattern, replacement]) => text.replace(pattern, replacement),
    whole.replace(SERVER_SPAN, listServers).replace(FEATURE_SPAN, listFeatures),
  )
}
