import { expect, test } from 'vitest'
import { claimsOfCve } from '@/lib/evidence/intel/claims/cve'
import { claimsOfListed } from '@/lib/evidence/intel/claims/listed'
import { claimsOfOsv } from '@/lib/evidence/intel/claims/osv'
import { readCveRecord } from '@/lib/evidence/intel/cve/read-record'
import { checkSigns, cveRecord, matcherOf, statusOf, TEST_ID } from '@/test/matching'

// Names and versions as people type them into sheets.

const ofPackage = (ecosystem, name, fixed) =>
  claimsOfOsv({
    id: 'GO-2099-1',
    affected: [{ package: { ecosystem, name }, ranges: [{ type: 'SEMVER', events: [{ fixed }] }] }],
  })

test.each([
  [
    'JDK',
    '>=8, <8u411',
    '+JDK|1.8.0.202; +JDK|1.8u202; +Java|8.0.2020.8; ?JDK|1.8; ?JDK|1.8.0; -JDK|1.8.0_411; ?JDK8',
  ],
  ['JDK', '>=1.8.0, <1.8.0_411', '+JDK|8u202; -JDK|8u411'],
  [
    'Windows Server 2019',
    '< 10.0.17763.6189',
    '?Windows Server 2019|10.0.20348.1; -Windows Server 2019|10.0.17763.6189',
  ],
  ['Windows Server 2019', '< 10.0.17763.6189', '?Win2019; ?WindowsServer2019; ?win server 2019; 0WinRAR|5.0'],
  ['Oracle WebLogic Server', '12.2.1.4.0', '+WebLogic 12c|12.2.1.4.0; ?Weblogic12c; ?WLS|12.2.1.4.0'],
  [
    'Apache Tomcat',
    '< 10.1.9',
    '+tomcat10|10.1.5; ?Nginx|1.20 Tomcat; ?Spring Boot|2.7.1 (Tomcat); 0Nginx|1.20',
  ],
  ['Apache Tomcat', '< 9.0.98', '?Tomcat|9.0.98(9.0.65); ?Tomcat|9.0.98+9.0.65'],
  ['Spring Framework', '< 5.3.18', '+springframework|5.3.1; ?SpringMVC|5.3.1; ?springboot|2.6.3'],
  ['nginx', '< 1.26.2', '?OpenResty|1.21.4.1'],
  ['泛微e-office10', '全版本', '?泛微 e-office|10.0'],
  ['74cmsSE', '< 3.34', '?74CMS|3.1'],
  ['Sonatype Nexus', '< 3.68.1', '?Nexus Repository|3.60.0'],
  ['Nexus Repository', '< 3.68.1', '?Sonatype Nexus|3.60.0; ?Nexus3|3.60.0'],
  ['Sonatype Nexus Repository Manager', '< 3.68.1', '?Sonatype Nexus|3.60.0; ?Nexus Repository|3.60.0'],
  ['Cisco Identity Services Engine', '< 3.3', '?Cisco ISE|3.4; ?ISE|3.1; 0Xilinx ISE Design Suite|3.1'],
  ['Cisco ISE', '< 3.3', '?Identity Services Engine Software|3.4; 0Intel Storage Engine Tool|3.1'],
  ['Zorp Data Loss Prevention', '< 3.3', '?Zorp DLP|3.1; ?DLP|3.1'],
  ['星桥电子文档安全管理系统', '< 3.3', '?星桥文档管理系统|3.1; 0星桥门禁系统|3.1; 0云帆文档管理系统|3.1'],
  ['Zorp Office', '< 3.3', '?ZorpOffice Pro|3.1'],
  ['ZorpOffice', '< 3.3', '?Zorp Office Pro|3.1'],
  ['Tomcat', '< 9.0.98', '?Nginx & Tomcat|1.24.0; ?Nginx, Tomcat|10.0.0'],
  ['Windows TCP', '全版本', '?Windows 11|23H2; ?Windows Server 2019|10.0.17763.1'],
  ['std', '< 1.0.11', '?std|1.0.10'],
  ['Git', '< 2.45', '0GitLab|1.0'],
  [
    'Fortinet FortiOS',
    '< 7.2.7',
    '?FortiGate 100F|7.2.4; ?FortiGate60E|7.2.4; ?Fortinet FG-100F|7.2.4; 0Cisco C9300|7.2.4',
  ],
  ['用友 NC', '< 7.0', '?用友NC65; 0用友U8'],
  ['泛微 e-cology', '补丁版本 < 10.75', '?泛微E9; ?泛微 e-cology|10.0; +泛微 e-cology|10.57'],
  [
    'MySQL',
    '<= 5.7.43\n<= 8.0.34',
    '+mysqld|5.7.43; ?MySQL|5.7.44; +MySQL|5.6.1; +MySQL|8.0.1; -MySQL|8.0.35',
  ],
  ['Acme', '1.12.0以下版本（不含1.12.0）', '+Acme|1.11.0; -Acme|1.12.0'],
  ['Acme', '6.0 all versions', '+Acme|6.0.9; -Acme|6.2.0'],
  ['Acme', 'V6.x：低于6.2.1\n7.x: 7.1.0 to 7.4.0', '+Acme|6.1.0; ?Acme|6.3.0; +Acme|7.2.0; -Acme|7.5.0'],
  ['Acme\nWindows agent', 'Windows agent: 12.0 to 12.3\nAcme 13.0 to 13.2', '?Acme|12.1; +Acme|13.1'],
])('%s %j', (product, versions, cases) => checkSigns(matcherOf([], { product, versions }), cases))

test('a package is not like a product that shares its last word', () => {
  const matcher = matcherOf(ofPackage('Go', 'golang.org/x/net', '0.23.0'))
  checkSigns(matcher, '0.NET|6.0.1; 0Net-SNMP|5.7; +golang.org/x/net|v0.17.0; +x/net|0.17.0')
})

test("a package's family is a candidate, and its sibling is not", () => {
  const matcher = matcherOf(ofPackage('Maven', 'org.acme:acme-boot-web', '2.6.6'))
  checkSigns(matcher, '?acme-boot|2.6.3; 0acme-mail|2.6.3')
})

test('what the description names stays unknown when only a listing or an enricher names another product', () => {
  const cna = { descriptions: [{ lang: 'en', value: 'A flaw in Widget before 2.0.' }] }
  const json = cveRecord(cna, [
    { affected: [{ product: 'Gadget', versions: [{ version: '1', status: 'affected' }] }] },
  ])
  for (const claims of [claimsOfListed('cnvd', 'CNVD-2099-0001', ['Other Thing 2.0']), claimsOfCve(json)]) {
    const matcher = matcherOf(claims, {}, { ...readCveRecord(json, 'import'), id: TEST_ID })
    expect(statusOf(matcher, 'Widget', '1.0')).toBe('unknown')
  }
})
