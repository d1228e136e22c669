const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/))

function table(text: string): Map<string, string> {
  const rows = text.trim().split(/\s*[\n;]\s*/)
  return new Map(
    rows.flatMap((row) => {
      const [usual = '', ...others] = row.split(' ')
      return others.map((other): [string, string] => [other, usual])
    }),
  )
}

/** Vendors whose customers often name a product by the vendor alone: 泛微OA. The usual spelling is first. */
const CHINESE_VENDORS = table(`
  weaver 泛微 fanwei; yonyou 用友 ufida yongyou; seeyon 致远互联 致远 zhiyuan; tongda 通达信科 通达 tongda2000
  kingdee 金蝶; landray 蓝凌; chanjet 畅捷通; fanruan 帆软; sangfor 深信服; hikvision 海康威视 海康; dahua 大华 dahuasecurity
  ruijie 锐捷 ruijienetworks; h3c 新华三 华三; huawei 华为; zte 中兴; qianxin 奇安信; topsec 天融信; nsfocus 绿盟
  venustech 启明星辰; inspur 浪潮; tongtech 东方通; wanhu 万户; jinher 金和; esafenet 亿赛通; glodon 广联达
  hjsoft 宏景; dameng 达梦; hillstone 山石网科; dbappsecurity 安恒
`)

/** Words that a product's name may start with or do without. */
export const VENDORS: ReadonlyMap<string, string> = new Map([
  ...CHINESE_VENDORS,
  ...[...CHINESE_VENDORS.values()].map((vendor): [string, string] => [vendor, vendor]),
  ...[
    ...words(`apache microsoft oracle ibm cisco vmware atlassian adobe apple google mozilla fortinet juniper citrix
      ivanti sap f5 redhat paloalto eclipse gnu openbsd isc jetbrains zoho sonicwall progress hashicorp alibaba
      siemens dell hp hpe intel netapp elastic dlink tplink netgear zyxel tencent sonatype`),
  ].map((vendor): [string, string] => [vendor, vendor]),
  ...table(`microsoft 微软 ms; oracle 甲骨文; cisco 思科; fortinet 飞塔; vmware 威睿; redhat 红帽; apple 苹果
    google 谷歌; alibaba 阿里巴巴 阿里; tencent 腾讯; dlink 友讯; paloalto paloaltonetworks; apache 阿帕奇 asf`),
])

export const NAMED_BY_VENDOR: ReadonlySet<string> = new Set(CHINESE_VENDORS.values())

/** Products have changed hands between these. */
export const OWNERS = table(`vmware pivotal broadcom spring springsource; oracle sun bea mysql; f5 nginx igor
  ivanti pulse pulsesecure mobileiron; redhat jboss; hp hpe; jenkins cloudbees; yonyou chanjet; vercel zeit
  citrix netscaler; progress ipswitch; zoho zohocorp manageengine; elastic elasticsearch`)

export const COMPANY_WORDS =
  words(`inc corp corporation co ltd llc gmbh ag limited company foundation software
  project group team technologies technology networks systems the open source opensource community org com unknown
  na n a none other`)

/** Editions and packaging, which do not make another product. */
export const NOISE =
  words(`the software server open source opensource oss project framework js core edition version
  community enterprise standard datacenter ce ee lts x64 x86 bit jar exe os firmware installation`)

/** Too common to tell one product from another. */
export const COMMON =
  words(`a an and for of in on to by with all api app application agent admin access base basic cli
  client cloud cms common commons config connect console control controller center crm data database db desktop driver
  email engine erp file firewall gateway hr http identity integration java lib library linux mail management manager
  mobile module monitor network node oa office online platform plugin portal pro professional python remote router
  secure security service services smart sdk sql studio suite switch system test tool tools ui unified util utils vpn
  web wordpress`)

/** Common in other products' names, and products themselves. */
export const COMMON_PRODUCTS = words('wordpress python')

/** With one of these added, a name means a companion of the product: nginx-ui. */
export const COMPANIONS = words('ui webui gui exporter operator types docs doc')

/** With one of these, a name means another program that is built on a server or talks to it. */
export const BUILT_ON: ReadonlySet<string> = new Set([...COMPANIONS, ...words('ingress helm chart sidecar')])

export const CHINESE_WORDS =
  table(`plugin 插件; client 客户端; kernel 内核; oa 协同办公 办公自动化 协同管理 协同 办公
  firewall 防火墙; router 路由器; switch 交换机; gateway 网关; mail 邮件; cms 内容管理; zentao 禅道; ruoyi 若依
  sunlogin 向日葵; k3cloud 云星空; firefox 火狐; chrome 谷歌浏览器`)

export const CHINESE_NOISE =
  /(北京|上海|深圳|广州|杭州|南京)市?|(网络|信息|软件)?(科技|技术)?(股份)?有限(责任)?公司|科技|集团|(企业|标准|专业|社区|旗舰)版|操作系统|系统|软件|平台|管理|服务器|服务端|数据库|中间件|浏览器|组件|框架|产品|应用|开源|系列|版本?/g

/** Whole names, without spaces, that mean one product. */
export const SYNONYMS = table(`
  httpd apache apache2 apachehttpserver apachehttpd apachehttp apachewebserver apache2bin
  linuxkernel linux kernel linuxlinuxkernel kernelcore
  rhel redhatenterpriselinux redhatenterpriselinuxserver redhatlinux enterpriselinux
  openssh sshd opensshclient opensshclients opensshsftpserver; openssl libssl libssl3 libcrypto3 openssllibs
  xz xzutils xzlibs liblzma liblzma5; kubernetes k8s; postgresql postgres pgsql; bind bind9 named
  tomcat tomcatembedcore tomcatcatalina tomcatcoyote; sqlserver sqlserver mssql mssqlserver
  iis internetinformationservices internetinformationserver iishttpd; asa adaptivesecurityappliance adaptivesecurityappliancesoftware
  jdk java javase openjdk jre javasejdkandjre javasedevelopmentkit javadevelopmentkit javaruntimeenvironment oraclejdk
  fortios fortigate; connectsecure ics connectsecure pulseconnectsecure pulsesecurepulseconnectsecure; golang go stdlib; nodejs node
  oa officeanywhere; netscaleradc adc applicationdeliverycontroller netscalerapplicationdeliverycontroller
  pan panos; macos mac macosx osx; websphere websphereapplicationserver; curl libcurl libcurl4
  spring springframework; mysql mysqld; polkit policykit policykit1; expat libexpat
  glibc gnuclibrary gnuclibraryglibc libc6 eglibc; python cpython; notepad++ notepadplusplus
  windows server2008 server2012 server2016 server2019 server2022 server2025 w2k8 w2k12 w2k16 w2k19 w2k22
  acrobatreader adobereader acrobatreaderdc adobereaderxi
`)

/** Short names, parts and forks, with the product that each may mean. */
export const NICKNAMES: ReadonlyMap<string, string> = new Map([
  ...table(`windows win; windows-server winserver windowsserver; weblogic wls; vcenter vcsa; openssh ssh
      tomcat coyote; nginx openresty tengine; spring-boot springboot; spring-mvc springmvc
      spring-cloud springcloud; e-cology e8 e9 e10; nc-cloud ncc; jdk graalvm; elasticsearch elk`),
])

/** Linux distributions patch these without changing the number that their banners show. */
export const DISTRIBUTED =
  words(`openssh openssl httpd nginx php bind exim postfix sendmail dovecot samba squid vsftpd
  proftpd mysql mariadb postgresql redis memcached dnsmasq lighttpd haproxy cups ntp rsync linuxkernel`)

/** A library of one of these names is a client or a binding, with version numbers of its own. */
export const SERVERS = new Set([
  ...DISTRIBUTED,
  ...words(
    'kubernetes docker jenkins gitlab elasticsearch mongodb sqlite consul vault etcd kafka git curl zlib',
  ),
])
