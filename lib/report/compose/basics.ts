import { type Phrase, verbatim } from '@/lib/base/language'
import { fold, join, present, quoted, quotedLines, say, sentences, stop, typed } from '@/lib/base/text'
import {
  citationOf,
  cveIdOf,
  describeChance,
  describeCitation,
  SOURCE_NAMES,
} from '@/lib/evidence/model/describe-sources'
import { describeScore, RATING_NAMES } from '@/lib/triage/rules/wording/cvss'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { publishedRecord } from '@/lib/triage/rules/wording/known'
import { mainWeakness } from '@/lib/triage/rules/wording/weaknesses'
import type { Context, Section } from './context'
import { describeRecord, SAMPLE } from './record'

/** What is known about the flaw itself, source by source. */
export function basics(context: Context): Section {
  const paragraphs = [
    sentences(identity(context), describeRecord(context)),
    otherSources(context),
    typedFacts(context),
    sentences(kev(context), epss(context), otherClaims(context), gaps(context)),
  ]
  return {
    heading: say('漏洞基本情况', 'The vulnerability'),
    passages: present(paragraphs).map((text) => ({ text })),
  }
}

function identity({ triage }: Context): Phrase | null {
  const [id, alias] = [fold(triage.id), typed(triage.facts.alias)]
  const local = id.startsWith('LOCAL-')
  if (alias) {
    const own = local ? say('内部编号', 'internal reference') : say('原编号', 'first known as')
    return say(
      `据分析人员录入，该漏洞（${own.zh}${id}）对应${alias}。`,
      `An analyst has identified this flaw (${own.en} ${id}) as ${alias}.`,
    )
  }
  if (!local) return null
  return say(
    `该漏洞未登记公开编号，内部编号为${id}。`,
    `No public id is recorded for this flaw; its internal reference is ${id}.`,
  )
}

/** What the Chinese databases call the flaw, and where the sources differ. */
function otherSources({ triage: { intelligence } }: Context): Phrase | null {
  const listings = (intelligence?.listings ?? []).map(({ source, id, title, rating }) => {
    const [name, called, rated] = [SOURCE_NAMES[source], typed(title), rating && RATING_NAMES[rating]]
    const clauses = [
      say(`${name.zh}收录该漏洞，编号为${fold(id)}`, `${name.en} lists the flaw as ${fold(id)}`),
      called !== null && say(`名称为“${called}”`, `under the title “${called}”`),
      rated && say(`危害级别为${rated.zh}`, `and rates it ${rated.en}`),
    ]
    return stop(join(clauses, '，', ', '))
  })
  // Differing scores are given with the record, and differing ranges with the hosts that they decide.
  const onState = intelligence?.disagreements?.find(({ about }) => about === 'state')?.phrase
  const lines = present([...listings, onState])
  return lines.length > 0 ? sentences(...lines) : null
}

function epss({ triage, timeZone }: Context): Phrase | null {
  const score = publishedRecord(triage) && triage.intelligence?.epss
  if (!score) return null
  const [chance, day] = [
    describeChance(score.probability),
    score.date ? describeDay(score.date, timeZone) : null,
  ]
  return say(
    `据FIRST的EPSS模型${day ? `（${day.zh}）` : ''}预测，该漏洞30天内被利用的概率为${chance}。`,
    `FIRST's EPSS model${day ? ` (${day.en})` : ''} puts the chance of exploitation within 30 days at ${chance}.`,
  )
}

function typedFacts({ triage: { facts } }: Context): Phrase | null {
  const cwe = typed(facts.weakness)
  const name = mainWeakness(present([cwe]))?.name
  const score = facts.score === null ? null : describeScore(facts.score, null)
  const lines = present([
    quotedLines(say('涉及产品', 'Product'), facts.product),
    quotedLines(say('受影响版本', 'Affected versions'), facts.versions),
    name
      ? say(`漏洞类型：${name.zh}（${cwe}）。`, `Weakness type: ${name.en} (${cwe}).`)
      : quoted(say('漏洞类型', 'Weakness type'), cwe),
    score && say(`${score.zh}。`, `It has ${score.en}.`),
    quoted(say('攻击特征', 'Indicators'), facts.indicators),
    quoted(say('修复方法', 'Fix'), facts.fix),
  ])
  if (lines.length === 0) return null
  return sentences(say('以下信息由分析人员录入。', 'An analyst typed in the following.'), ...lines)
}

function kev({ triage: { intelligence }, timeZone }: Context): Phrase | null {
  if (!intelligence) return null
  const source = intelligence.sources.find((each) => each.source === 'kev')
  const released = source?.date ? describeDay(source.date, timeZone) : null
  const note = join(
    [
      verbatim('KEV'),
      source?.origin === 'sample' && SAMPLE,
      released && say(`${released.zh}版`, `release of ${released.en}`),
    ],
    '，',
    ', ',
  )
  const catalog = say(
    `美国CISA已知被利用漏洞目录（${note.zh}）`,
    `CISA's Known Exploited Vulnerabilities catalog (${note.en})`,
  )
  if (intelligence.kev) {
    const added = intelligence.kevEntry && describeDay(intelligence.kevEntry.addedOn, timeZone)
    const clauses = [
      say(
        `据${catalog.zh}，该漏洞已遭在野利用`,
        `according to ${catalog.en}, the flaw is exploited in the wild`,
      ),
      added && say(`于${added.zh}被收录`, `it was listed on ${added.en}`),
      intelligence.kevEntry?.ransomware && say('曾被用于勒索攻击', 'it has been used in ransomware attacks'),
    ]
    return stop(join(clauses, '，', '; '))
  }
  if (intelligence.kev === false) {
    return say(`${catalog.zh}未收录该漏洞。`, `${catalog.en} does not list the flaw.`)
  }
  if (!cveIdOf(intelligence)) return null
  return released
    ? say(
        `现有的${catalog.zh}不足以反映该漏洞的最新情况。`,
        `The available copy of ${catalog.en} may not reflect this flaw's current state.`,
      )
    : say(`本次未能取得${catalog.zh}。`, `${catalog.en} could not be obtained.`)
}

function otherClaims({ triage }: Context): Phrase | null {
  const { notice, facts, intelligence } = triage
  const rating = notice.rating && RATING_NAMES[notice.rating]
  const record = publishedRecord(triage)
  const noting =
    record?.notesExploitation && describeCitation(record.cites?.exploitation ?? citationOf(record), record.id)
  const claims = present([
    !intelligence?.kev &&
      noting &&
      stop(say(`${noting.zh}注明该漏洞已遭在野利用`, `${noting.en} notes exploitation in the wild`)),
    rating && say(`通知将该漏洞定为${rating.zh}级别。`, `The notice rates the flaw ${rating.en}.`),
    notice.exploited &&
      say('通知指出该漏洞已遭在野利用。', 'The notice says that the flaw is being exploited.'),
    facts.exploited &&
      say(
        '据分析人员录入，该漏洞已遭在野利用。',
        'An analyst has recorded that the flaw is being exploited.',
      ),
  ])
  return claims.length > 0 ? sentences(...claims) : null
}

/** What no source could tell. The completeness notice repeats it only if the level turns on it. */
function gaps({ facts }: Context): Phrase | null {
  const missing = present([
    facts.exploited === 'unknown' && say('是否已遭在野利用', 'whether the flaw is exploited in the wild'),
    facts.severe === 'unknown' && say('危害等级', 'how severe it is'),
  ])
  const list = join(missing, '及其', ' or ')
  if (missing.length === 0) return null
  const of = facts.exploited === 'unknown' ? '' : '的'
  return say(`依据现有来源，无法判断该漏洞${of}${list.zh}。`, `The available sources do not tell ${list.en}.`)
}
