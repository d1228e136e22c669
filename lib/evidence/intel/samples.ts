import type { AffectedProduct, VersionRange, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'

const SAMPLE = { state: 'PUBLISHED', origin: 'sample', rejectedReason: null } as const

function upTo(first: string, end: string | null): VersionRange {
  const to = end === null ? null : { version: end, inclusive: false }
  return { kind: 'between', from: { version: first, inclusive: true }, to }
}

/** Each branch is its first affected version and the version that fixed it. */
function fixedProduct(vendor: string, name: string, branches: [string, string][]): AffectedProduct {
  return {
    vendor,
    name,
    ranges: branches.map(([first, fixed]) => upTo(first, fixed)),
    othersAffected: false,
    unaffected: [],
    fixedIn: branches.map(([, fixed]) => fixed),
  }
}

/** So that a first run works with no internet. The facts are the CVE records' as of `updatedAt`; the words are ours. */
export const SAMPLES: readonly VulnerabilityRecord[] = [
  {
    ...SAMPLE,
    id: 'CVE-2026-40887',
    title: 'SQL injection in the Vendure Shop API',
    description:
      'Vendure is a commerce server. Its Shop API builds a database query from the languageCode request ' +
      'parameter, so anyone who can reach it can run their own SQL without signing in. Which database is ' +
      'used makes no difference. The vendor offers a hotfix for sites that cannot upgrade yet.',
    publishedAt: '2026-04-21T19:24:59.525Z',
    updatedAt: '2026-04-22T13:41:11.124Z',
    weaknesses: ['CWE-89'],
    scores: [
      { source: 'cna', version: '3.1', score: 9.1, vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:H' },
    ],
    products: [
      fixedProduct('vendurehq', 'vendure', [
        ['1.7.4', '2.3.4'],
        ['3.0.0', '3.5.7'],
        ['3.6.0', '3.6.2'],
      ]),
    ],
    references: ['https://github.com/vendurehq/vendure/security/advisories/GHSA-9pp3-53p2-ww9v'],
    aliases: ['GHSA-9pp3-53p2-ww9v'],
    notesExploitation: false,
  },
  {
    ...SAMPLE,
    id: 'CVE-2026-33032',
    title: 'Missing sign-in check on an MCP route of Nginx UI',
    description:
      'Nginx UI, a management console for nginx, guards its /mcp_message route with an address list alone, ' +
      'and as installed that list lets everyone in. Whoever reaches the port can rewrite the nginx ' +
      'configuration and restart the server. The record named no fixed release when it was published.',
    publishedAt: '2026-03-30T17:58:42.159Z',
    updatedAt: '2026-03-30T18:37:50.239Z',
    weaknesses: ['CWE-306'],
    scores: [
      { source: 'cna', version: '3.1', score: 9.8, vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H' },
    ],
    products: [
      {
        ...fixedProduct('0xJacky', 'nginx-ui', []),
        ranges: [{ kind: 'between', from: null, to: { version: '2.3.5', inclusive: true } }],
      },
    ],
    references: ['https://github.com/0xJacky/nginx-ui/security/advisories/GHSA-h6c2-x2m2-mwhf'],
    aliases: ['GHSA-h6c2-x2m2-mwhf'],
    notesExploitation: false,
  },
  {
    ...SAMPLE,
    id: 'CVE-2021-44228',
    title: 'Remote code execution through logged text in Log4j 2 (Log4Shell)',
    description:
      'The log4j-core library follows JNDI look-ups that it finds in the text it logs. Anyone who can get a ' +
      'string into a log can make the application fetch code from their server and run it.',
    publishedAt: '2021-12-10T00:00:00.000Z',
    updatedAt: '2025-02-04T14:25:37.215Z',
    weaknesses: ['CWE-502', 'CWE-400', 'CWE-20'],
    scores: [
      { source: 'adp', version: '3.1', score: 10, vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H' },
    ],
    products: [
      {
        ...fixedProduct('Apache Software Foundation', 'Apache Log4j2', [
          ['2.0-beta9', '2.3.1'],
          ['2.4', '2.12.2'],
          ['2.13.0', '2.15.0'],
        ]),
        unaffected: [upTo('2.3.1', '2.4'), upTo('2.12.2', '2.13.0'), upTo('2.15.0', null)],
      },
    ],
    references: ['https://logging.apache.org/log4j/2.x/security.html'],
    aliases: [],
    notesExploitation: true,
  },
]
