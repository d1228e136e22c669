import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readPackageList } from '@/lib/evidence/matching/listed/package-list'
import { readInventory } from './read-inventory'

async function read(text) {
  const { format, listing } = await readInventory({ fileName: 'web.txt', bytes: Buffer.from(text) })
  const rows = listing.components.map(({ host, product, version, purl }) =>
    [host, purl?.split(/[:/]/)[1], product, version].filter(Boolean).join(' '),
  )
  return { format, rows, unread: listing.unreadCount, said: listing.warnings.map(({ en }) => en).join('\n') }
}

test.each([
  ['openssl-libs-1.0.2k-26.el7_9.x86_64', 'rpm openssl-libs 1.0.2k-26.el7_9'],
  ['java-1.8.0-openjdk-1:1.8.0.382.b05-1.el7_9.x86_64', 'rpm java-1.8.0-openjdk 1:1.8.0.382.b05-1.el7_9'],
  [
    'libstdc++-7.3.0-20220207.45.p02.ky10.aarch64   Tue 02 Jan 2024 10:00:00 AM CST',
    'rpm libstdc++ 7.3.0-20220207.45.p02.ky10',
  ],
  ['sudo-1.9.5p2-150300.3.19.1.x86_64', 'rpm sudo 1.9.5p2-150300.3.19.1'],
  ['bash-4.2.46-34.el7', 'rpm bash 4.2.46-34.el7'],
  ['Installed Packages\nopenssl.x86_64\n     1:1.0.2k-19.el7    @base', 'rpm openssl 1:1.0.2k-19.el7'],
  ['ii  liblzma5:amd64  5.6.1+really5.4.5-1  amd64  XZ, a library', 'deb liblzma5 5.6.1+really5.4.5-1'],
  ['hi  openssh-server 1:8.9p1-3ubuntu0.10 arm64 secure shell', 'deb openssh-server 1:8.9p1-3ubuntu0.10'],
  ['Listing...\ncurl/jammy-updates,now 7.81.0-1ubuntu1.15 amd64 [installed]', 'deb curl 7.81.0-1ubuntu1.15'],
  ['ii  lamp 1.0-1 all A stack: language, database, web server', 'deb lamp 1.0-1'],
  ['musl-1.2.4_git20230717-r4', 'apk musl 1.2.4_git20230717-r4'],
  ['# Editable install\nPyYAML==6.0.1', 'pypi PyYAML 6.0.1'],
  ['torch==2.1.0+cu118 ; python_version > "3"', 'pypi torch 2.1.0+cu118'],
  ['Package    Version\n---------- -------\nDjango     4.2', 'pypi Django 4.2'],
  ['requests @ https://me:secret@example.test/a.zip', 'pypi requests'],
  ['flask>=2.0,<3', 'pypi flask'],
  ['/opt/my app/lib/log4j-1.2-api-2.17.1.jar', 'log4j-1.2-api 2.17.1'],
  ['D:\\Program Files\\app\\spring-beans-5.2.3.RELEASE.jar', 'spring-beans 5.2.3.RELEASE'],
  ['total 8\n-rw-r--r--. 1 app app 1745701 12月 10 2021 log4j-core-2.14.1.jar', 'log4j-core 2.14.1'],
  ['  1745701  2021-03-06 22:12   BOOT-INF/lib/fastjson-1.2.24.jar', 'fastjson 1.2.24'],
  ['json-20180813.jar', 'json 20180813'],
  ['catalina.jar', 'Apache Tomcat'],
])('%j is a package', async (text, expected) => {
  expect(await read(text)).toMatchObject({ format: 'packages', rows: [`web ${expected}`], unread: 0 })
})

test('prompts and lines of their own name the hosts, and other lines are counted', async () => {
  const { rows, unread, said } = await read(`[root@app-01 lib]# ls
a-1.0.jar  b-2.0.jar
native
[root@app-01 lib]# rpm -qa | grep none
me@db:~$ dpkg -l
||/ Name Version Architecture Description
rc  nginx 1.18.0-6 amd64 web server
ii  sudo 1.9.9-1 amd64 limited privileges

192.0.2.7
[root@localhost ~]# pip freeze
six==1.16.0
=== cache ===
c-3.0.jar
cache-02
d-4.0.jar
me@empty:~$ rpm -qa | grep none`)
  expect(rows).toEqual([
    'app-01 a 1.0',
    'app-01 b 2.0',
    'db deb sudo 1.9.9-1',
    '192.0.2.7 pypi six 1.16.0',
    'cache c 3.0',
    'cache-02 d 4.0',
    'empty',
  ])
  expect(unread).toBe(1)
  expect(said).toMatch(/removed or not installed.*#7/)
})

test('what ran on another machine is not given to the prompt’s host', async () => {
  const { rows } = await read(`[me@gate ~]$ ansible all -a 'rpm -q sudo'
db | CHANGED | rc=0 >>
sudo-1.9.5-1.el9.x86_64
[me@gate ~]$ ssh mail pip freeze
six==1.16.0
[me@gate ~]$`)
  expect(rows).toEqual(['db rpm sudo 1.9.5-1.el9', 'web pypi six 1.16.0'])
})

test('a version that dpkg cut to the terminal’s width is unknown', async () => {
  const { rows, said } = await read(`+++-==============-============-============-==========
ii  bash           4.3-14       amd64        GNU Bourne
ii  openssl        1.0.2g-1ubun amd64        Secure Soc
ii  sudo           1.8.16-0     amd64        Provide li`)
  expect(rows).toEqual(['web deb bash 4.3-14', 'web deb openssl', 'web deb sudo 1.8.16-0'])
  expect(said).toMatch(/may have cut/)
})

test.each([
  'host,product\napp,log4j-core-2.14.1.jar',
  'host\tproduct\napp\tlog4j-core-2.14.1.jar',
  `host,CVE,output\napp,CVE-2099-0001,"Found:\n${'ii  sudo 1.9.9-1 amd64 x\n'.repeat(9)}"`,
  'host,CVE,output\napp,CVE-2099-0001,"Found:\n[a] [http] [high] web\n"',
  '软件名称\nlog4j-core-2.14.1.jar',
])('%j is a sheet', async (text) => expect((await read(text)).format).toBe('csv'))

test('every package keeps its name and its whole version, and no line goes unaccounted', () => {
  const name = fc.stringMatching(/^[a-z]{2,6}\d?(-[a-z\d]{1,5}){0,2}$/)
  const upstream = fc.stringMatching(/^\d{1,2}(\.\d{1,2}){1,3}$/)
  const built = fc
    .tuple(
      fc.constantFrom('', '2:'),
      upstream,
      fc.stringMatching(/^(p1|~rc1|\+dfsg)?-\d(\.el8_6|ubuntu0\.1|\+deb12u2)?$/),
    )
    .map((parts) => parts.join(''))
  const line = fc.oneof(
    fc.tuple(name, built).map(([a, b]) => [`${a}-${b}.noarch`, a, b]),
    fc.tuple(name, built).map(([a, b]) => [`ii  ${a}:amd64  ${b} amd64 A tool-1.0.jar`, a, b]),
    fc.tuple(name, upstream).map(([a, b]) => [`${a}==${b}`, a, b]),
    fc.tuple(name, upstream).map(([a, b]) => [`./lib/${a}-${b}.jar`, a, b]),
    fc.string().map((text) => [`error: cannot open ${text}!`]),
  )
  fc.assert(
    fc.property(fc.array(line), fc.constantFrom('\n', '\r\n', ' \n\n'), (lines, end) => {
      const { hosts, unread } = readPackageList(lines.map(([text]) => text).join(end))
      const expected = lines.filter((each) => each.length > 1).map((each) => each.slice(1))
      expect(
        hosts.flatMap(({ packages }) => packages.map(({ product, version }) => [product, version])),
      ).toEqual(expected)
      expect(unread).toHaveLength(lines.length - expected.length)
    }),
    { seed: 16, numRuns: 300 },
  )
})
