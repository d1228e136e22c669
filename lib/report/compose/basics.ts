import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, fold, join, present, quoted, sentences, stop, typed } from '@/lib/base/text'
import { citationOf, cveIdOf, describeChance, describeCitation } from '@/lib/evidence/model/describe-sources'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import { describeScore, RATING_NAMES } from '@/lib/triage/rules/wording/cvss'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { publishedRecord } from '@/lib/triage/rules/wording/known'
import { mainWeakness } from '@/lib/triage/rules/wording/weaknesses'
import type { Context, Section } from './context'
import { describeRecord, SAMPLE } from './record'

/** What is known about the flaw itself, source by source. */
export function writeBasics(context: Context): Section {
  const paragraphs = [
    sentences(identity(context), describeRecord(context)),
    otherSources(context),
    typedFacts(context),
    sentences(kev(context), epss(context), otherClaims(context), gaps(context)),
  ]
  return {
    heading: { en: 'The vulnerability', zh: '漏洞基本情况' },
    passages: present(paragraphs).map((text) => ({ text })),
  }
}

function identity({ triage }: Context): Phrase | null {
  const [id, alias] = [fold(triage.id), typed(triage.facts.alias)]
  const local = id.startsWith('LOCAL-')
  if (alias) {
    const own = local ? { en: 'internal reference', zh: '内部编号' } : { en: 'first known as', zh: '原编号' }
    return {
      en: `An analyst has identified this flaw (${own.en} ${id}) as ${alias}.`,
      zh: `据分析人员录入，该漏洞（${own.zh}${id}）对应${alias}。`,
    }
  }
  if (!local) return null
  return {
    en: `No public id is recorded for this flaw; its internal reference is ${id}.`,
    zh: `该漏洞未登记公开编号，内部编号为${id}。`,
  }
}

/** What the Chinese databases call the flaw, and where the sources differ. */
function otherSources({ triage: { intelligence } }: Context): Phrase | null {
  const listings = (intelligence?.listings ?? []).map(({ source, id, title, rating }) => {
    const [name, called, rated] = [SOURCE_WORDS[source].name, typed(title), rating && RATING_NAMES[rating]]
    const clauses = [
      { en: `${name.en} lists the flaw as ${fold(id)}`, zh: `${name.zh}收录该漏洞，编号为${fold(id)}` },
      called !== null && { en: `under the title “${called}”`, zh: `名称为“${called}”` },
      rated && { en: `and rates it ${rated.en}`, zh: `危害级别为${rated.zh}` },
    ]
    return stop(join(clauses, COMMA))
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
  return {
    en: `FIRST's EPSS model${day ? ` (${day.en})` : ''} puts the chance of exploitation within 30 days at ${chance}.`,
    zh: `据FIRST的EPSS模型${day ? `（${day.zh}）` : ''}预测，该漏洞30天内被利用的概率为${chance}。`,
  }
}

function typedFacts({ triage: { facts } }: Context): Phrase | null {
  const cwe = typed(facts.weakness)
  const name = mainWeakness(present([cwe]))?.name
  const score = facts.score === null ? null : describeScore(facts.score, null)
  const lines = present([
    quoted({ en: 'Product', zh: '涉及产品' }, facts.product),
    quoted({ en: 'Affected versions', zh: '受影响版本' }, facts.versions),
    name
      ? { en: `Weakness type: ${name.en} (${cwe}).`, zh: `漏洞类型：${name.zh}（${cwe}）。` }
      : quoted({ en: 'Weakness type', zh: '漏洞类型' }, cwe),
    score && { en: `It has ${score.en}.`, zh: `${score.zh}。` },
    quoted({ en: 'Indicators', zh: '攻击特征' }, facts.indicators),
    quoted({ en: 'Fix', zh: '修复方法' }, facts.fix),
  ])
  if (lines.length === 0) return null
  return sentences({ en: 'An analyst typed in the following.', zh: '以下信息由分析人员录入。' }, ...lines)
}

function kev({ triage: { intelligence }, timeZone }: Context): Phrase | null {
  if (!intelligence) return null
  const source = intelligence.sources.find((each) => each.source === 'kev')
  const released = source?.date ? describeDay(source.date, timeZone) : null
  const note = join(
    [
      verbatim('KEV'),
      source?.origin === 'sample' && SAMPLE,
      released && { en: `release of ${released.en}`, zh: `${released.zh}版` },
    ],
    COMMA,
  )
  const catalog = {
    en: `CISA's Known Exploited Vulnerabilities catalog (${note.en})`,
    zh: `美国CISA已知被利用漏洞目录（${note.zh}）`,
  }
  if (intelligence.kev) {
    const added = intelligence.kevEntry && describeDay(intelligence.kevEntry.addedOn, timeZone)
    const clauses = [
      {
        en: `according to ${catalog.en}, the flaw is exploited in the wild`,
        zh: `据${catalog.zh}，该漏洞已遭在野利用`,
      },
      added && { en: `it was listed on ${added.en}`, zh: `于${added.zh}被收录` },
      intelligence.kevEntry?.ransomware && {
        en: 'it has been used in ransomware attacks',
        zh: '曾被用于勒索攻击',
      },
    ]
    return stop(join(clauses, { en: '; ', zh: '，' }))
  }
  if (intelligence.kev === false) {
    return { en: `${catalog.en} does not list the flaw.`, zh: `${catalog.zh}未收录该漏洞。` }
  }
  if (!cveIdOf(intelligence)) return null
  return released
    ? {
        en: `The available copy of ${catalog.en} may not reflect this flaw's current state.`,
        zh: `现有的${catalog.zh}不足以反映该漏洞的最新情况。`,
      }
    : { en: `${catalog.en} could not be obtained.`, zh: `本次未能取得${catalog.zh}。` }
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
      stop({ en: `${noting.en} notes exploitation in the wild`, zh: `${noting.zh}注明该漏洞已遭在野利用` }),
    rating && { en: `The notice rates the flaw ${rating.en}.`, zh: `通知将该漏洞定为${rating.zh}级别。` },
    notice.exploited && {
      en: 'The notice says that the flaw is being exploited.',
      zh: '通知指出该漏洞已遭在野利用。',
    },
    facts.exploited && {
      en: 'An analyst has recorded that the flaw is being exploited.',
      zh: '据分析人员录入，该漏洞已遭在野利用。',
    },
  ])
  return claims.length > 0 ? sentences(...claims) : null
}

/** What no source could tell. The completeness notice repeats it only if the level turns on it. */
function gaps({ facts }: Context): Phrase | null {
  const missing = present([
    facts.exploited === 'unknown' && {
      en: 'whether the flaw is exploited in the wild',
      zh: '是否已遭在野利用',
    },
    facts.severe === 'unknown' && { en: 'how severe it is', zh: '危害等级' },
  ])
  const list = join(missing, { en: ' or ', zh: '及其' })
  if (missing.length === 0) return null
  const of = facts.exploited === 'unknown' ? '' : '的'
  return {
    en: `The available sources do not tell ${list.en}.`,
    zh: `依据现有来源，无法判断该漏洞${of}${list.zh}。`,
  }
}
