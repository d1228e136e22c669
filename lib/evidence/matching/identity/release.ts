import { remembered } from '../remembered'
import { wordsOf } from './name'

/** What a name says of the product's release line, as in SQL Server 2019 (GDR) or Firefox ESR. */
export interface Release {
  /** The name without it. */
  family: string
  kind: 'windows' | 'year' | 'number' | 'esr' | 'lts' | null
  /** For a `number`: 17 and 4 in "version 17.4". */
  numbers: string[]
}

const LONGEST = 300
const NUMBER = /(?<![\w.-])v?(\d+(?:\.\d+)+|\d+(?=\.x\b))(?:\.x)?\b/i
const YEAR = /(?<![\w.-])(?:199|20[0-3])\d(?![\w.-])/
const QUALIFIERS = new RegExp(
  [
    String.raw`\([^()]*\)`,
    String.raw`\b(?:version |release )?${NUMBER.source}`,
    YEAR.source,
    String.raw`\bservice pack \d.*`,
    String.raw`\b(?:cumulative update|update|cu|sp) ?\d+\b`,
    String.raw`\b(?:r2|esr|lts[cr]?|gdr|rtm|subscription edition)\b`,
    String.raw`\bfor (?:x64\b|32-bit|64-bit|arm64|\().*`,
  ].join('|'),
  'gi',
)
/** All that the name of a Windows system holds. Windows Defender and the Windows SDK hold more. */
const WINDOWS_WORDS = String.raw`\d server version h r n rt sp servicepack core installation edition for x arm bit
  based systems? itanium pro(?:fessional)? home education enterprise standard datacenter essentials ultimate
  workstations? iot lts[bc] azure os build nt xp vista evaluation embedded multisession
  家庭 简体 中文 英文 教育 评估 数据中心 工作站 神州网信 政府 位`
const WINDOWS = new RegExp(
  `^(?:microsoft|ms)?(?:win(?:dows)?|w2k|server(?=20[012]\\d))(?:${WINDOWS_WORDS.split(/\s+/).join('|')})*$`,
)

export const readRelease: (name: string) => Release = remembered((written) => {
  const name = written.slice(0, LONGEST).normalize('NFKC').replaceAll('_', ' ')
  if (WINDOWS.test(wordsOf(name).join(''))) return { family: 'Windows', kind: 'windows', numbers: [] }
  const family = name.replace(QUALIFIERS, ' ').replace(/\s+/g, ' ').trim() || name
  const numbers = NUMBER.exec(name)?.[1]?.split('.') ?? []
  if (/\besr\b/i.test(name)) return { family, kind: 'esr', numbers }
  if (numbers.length > 0) return { family, kind: 'number', numbers }
  if (YEAR.test(name) || /subscription edition/i.test(name)) return { family, kind: 'year', numbers }
  return { family, kind: /\blts[cr]?\b/i.test(name) ? 'lts' : null, numbers }
})
