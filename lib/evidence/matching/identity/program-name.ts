// The names that installers write into Windows's list of programs.

const BITS = 'x64|x86(?:[_-]64)?|amd64|arm64|win(?:32|64)|(?:32|64)[- ]?(?:bit|位)'
const LOCALE = '(?:zh|en|ja|ko|de|fr|es|ru|pt|it)[-_](?:cn|tw|hk|us|gb|jp|kr|de|fr|es|ru|br|it)'
const LANGUAGE = 'chinese (?:simplified|traditional)|english|简体中文|中文\\(简体\\)'
const NOTE = `(?:${BITS}|${LOCALE}|${LANGUAGE}|edition|remove only|仅用于移除|user|machine|mui)`
const DECORATION = new RegExp(
  String.raw` ?\(${NOTE}(?:[ ,]{1,2}${NOTE}){0,3}\)| (?:- )?(?:${BITS}|${LOCALE})(?!\S)| - (?:${LANGUAGE})$`,
  'gi',
)
const VERSION =
  /(?: -| version| release| 版本)? \(?(?:v|go)?(\d+(?:\.\d+)+[a-z]?\d*(?:\+\d+| beta \d+)?|\d+u\d+)(?:-b\d+)?\)?(?!\S)/i
const JAVA =
  /^(?:oracle )?(?:java|j2se)(?: ?\(?TM\)?)?(?: SE)?(?: (?:Development Kit|Runtime Environment))? (?:(\d+)(?:\.0)? Update (\d+)|(\d+(?:\.\d+)+))$/i
/** Programs whose listed name is not their product's. */
const RENAMED = Object.entries({
  OpenJDK:
    /^(eclipse temurin|adoptopenjdk|azul zulu|amazon corretto|microsoft build of openjdk|bellsoft liberica)\b/i,
  'Apache Tomcat': /^apache tomcat [\d.]+ tomcat\d*$/i,
  '.NET': /^microsoft windows desktop runtime\b/i,
  Go: /^go programming language\b/i,
  OpenSSL: /^openssl [\d.]+[a-z]? light$/i,
  Python: /^python [\d.]+ (core interpreter|executables|standard library)$/i,
})

export interface Program {
  product: string
  version: string | null
}

/** The product and release in a name such as "7-Zip 23.01 (x64)". `null` for a name of another kind. */
export function readProgramName(written: string, listed: string | null): Program | null {
  // For Windows itself, the architecture is part of what advisories name.
  if (
    !/[ (（]/.test(written) ||
    written.length > 300 ||
    /^(microsoft )?windows\b(?! desktop runtime)/i.test(written)
  )
    return null
  const text = written.normalize('NFKC').replace(/\s+/g, ' ')
  const plain = text.replace(DECORATION, '').trim()
  const [, release, update, dotted] = JAVA.exec(plain) ?? []
  if (release || dotted) return { product: 'Java SE', version: dotted ?? `${release}u${update}` }
  const renamed = RENAMED.find(([, pattern]) => pattern.test(plain))?.[0]
  const inName = VERSION.exec(plain)?.[1] ?? null
  const version = chooseVersion(inName, listed)
  const isProgram = plain !== text || renamed || (inName && listed && version !== listed)
  // Two versions that disagree are both left to be judged.
  if (!isProgram || !plain || (version === null && listed !== null)) return null
  return { product: renamed ?? plain.replace(VERSION, ''), version }
}

/** The listed version is the installer's, which pads the release (23.01.00.0) or encodes it (3.11.4150.0). */
function chooseVersion(inName: string | null, listed: string | null): string | null {
  if (!inName || !listed) return listed ?? inName
  if (/^\d+u/i.test(inName)) return inName
  const [named, installer] = [inName, listed].map((text) => text.match(/\d+/g)?.map(Number) ?? []) as [
    number[],
    number[],
  ]
  if (named.every((number, at) => number === installer[at])) {
    const isPadded = installer.length === 4 && installer.slice(named.length).every((number) => number === 0)
    return /[a-z]/i.test(inName) || (isPadded && named.length > 2) ? inName : listed
  }
  const isEncoded = named[0] === installer[0] && named[1] === installer[1] && (installer[2] ?? 0) > 99
  return isEncoded && String(installer[2]).startsWith(String(named[2] || '')) ? inName : null
}
