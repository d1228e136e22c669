// Which products hold which libraries. It only ever makes a host unknown, so it lists a product if any of its
// releases holds the library. docs/evidence.md credits the sources. Raise KEYS_VERSION after adding a name.

export interface Library {
  name: string
  /** Where an inventory would show it: among an application's libraries, among the system's packages, or alone. */
  layer: 'application' | 'system' | 'kernel'
  /** What advisories call it. */
  names: string[]
  /** Its packages, as `purl type:name`. */
  packages?: RegExp
  /** Products that carry a copy of their own. */
  bundledBy: string[]
  /** Products that use the one copy on their host. */
  usedBy: string[]
  isLinuxOnly?: boolean
}

const names = (text: string): string[] => text.split(/\s*[,\n]\s*/).filter(Boolean)

/** Built from Red Hat's sources, so they have the packages that its records list. */
export const REBUILDS = names('centos, rocky, almalinux, oel, anolis, 龙蜥, neokylin, 中标麒麟, oracle linux')
export const DISTRIBUTIONS = [
  ...REBUILDS,
  ...names(`linux, rhel, red hat enterprise, redhat, fedora, ubuntu, debian, suse, sles, sled, opensuse, amzn
    kali, gentoo, coreos, rhcos, photon os, proxmox, alinux, alpine, alpine linux, raspbian, raspberry pi os, manjaro
    flatcar, bottlerocket, talos, cbl-mariner, container-optimized os, openwrt, hce, keyarchos, 浪潮kos
    kylin, kylinos, openkylin, kylinsec, 麒麟, uos, uniontech, 统信, deepin, 深度操作系统, openeuler, euleros
    欧拉, opencloudos, tencentos, ctyunos, bclinux, 方德, nfschina, 红旗, asianux, 凝思, 新支点, loongnix`),
]
const WITH_GLIBC = DISTRIBUTIONS.filter((name) => !/^(alpine|openwrt)/.test(name))
/** Systems that come with OpenSSH and OpenSSL, and are not Linux. */
const OTHER_SYSTEMS = names('freebsd, openbsd, netbsd, macos, mac os x, aix, solaris, hp-ux, esxi')
/** Appliances whose makers ship their own build of Linux or BSD. */
const APPLIANCES = names(
  'vcenter, vcsa, synology, 群晖, qnap, 威联通, truenas, pfsense, junos, fortios, pan-os, big-ip',
)

const ATLASSIAN = names('confluence, jira, bamboo, bitbucket, crowd')
const ELASTIC = names('elasticsearch, es, elk, logstash, opensearch, wazuh indexer')
const VMWARE = names('vcenter, vcsa, vsphere, vmware horizon, nsx, vrealize, workspace one')
const CHINESE_SCAFFOLDS = names('ruoyi, 若依, jeecg, jeecgboot, jeesite')
const ON_SPRING_BOOT = [...CHINESE_SCAFFOLDS, ...names('spring cloud, nacos, xxl-job, dataease')]
/** Suites that are installed with their own Java and application server. */
const CHINESE_SUITES =
  names(`致远, seeyon, e-cology, 泛微, 用友nc, yonyou nc, nc cloud, u8 cloud, 蓝凌, landray, 万户
  金蝶eas, finereport, finebi, 帆软, 亿赛通, isecure center, 综合安防管理平台, 大华dss`)
const APACHE_ON_LOG4J =
  names(`solr, apache druid, druid, flink, hive, hbase, nifi, ofbiz, skywalking, dubbo, jmeter, archiva
  geode, jspwiki, tika, struts, apache storm, apache pulsar, apache james`)
/** Their older releases hold Log4j 1, and newer ones Log4j 2. */
const BIG_DATA = names('kafka, hadoop, apache spark, spark, zookeeper, activemq')
const JAVA_SERVERS =
  names(`tomcat, tomee, jetty, jboss, wildfly, weblogic, websphere, glassfish, resin, tongweb, 东方通
  宝兰德, apusic, jenkins, keycloak, rocketmq, cassandra, neo4j, graylog, sonarqube, geoserver, spring, spring boot
  nexus repository, sonatype nexus, openfire, liferay, guacamole, apereo cas, mycat`)
const CONTAINER_ENGINES = names(
  'docker, moby, kubernetes, k8s, k3s, kubelet, openshift, rancher, kubesphere, podman, cri-o',
)
/** They are built on Electron, or embed Chromium otherwise. */
const DESKTOP_APPS = names(
  'visual studio code, vscode, slack, microsoft teams, postman, 钉钉, dingtalk, 飞书, 企业微信',
)
const BROWSERS =
  names(`chromium, microsoft edge, edge, webview2, opera, brave, vivaldi, electron, cef, 360安全浏览器
  360极速浏览器, 360浏览器, qq浏览器, 搜狗浏览器, 搜狗高速浏览器, 奇安信可信浏览器, 红莲花`)

type Row = Pick<Library, 'name'> & Partial<Pick<Library, 'packages' | 'bundledBy' | 'usedBy' | 'isLinuxOnly'>>

function inLayer(layer: Library['layer'], rows: (Row & { also?: string })[]): Library[] {
  return rows.map(({ also = '', ...row }) => ({
    layer,
    names: [row.name, ...names(also)],
    bundledBy: [],
    usedBy: [],
    ...row,
  }))
}

export const LIBRARIES: Library[] = [
  ...inLayer('application', [
    {
      name: 'Log4j',
      packages: /^maven:(org\.apache\.logging\.log4j:log4j(-core)?|log4j:log4j)$/,
      bundledBy: [
        ...[...ELASTIC, ...APACHE_ON_LOG4J, ...BIG_DATA, ...ATLASSIAN, ...VMWARE, ...CHINESE_SUITES],
        ...names(`graylog, neo4j, unifi, mobileiron, websphere, weblogic, coldfusion, splunk, tableau, papercut
          sonarqube, metabase, rundeck, minecraft, ghidra, openfire, apereo cas, mycat, cisco ise`),
      ],
    },
    {
      name: 'Spring Framework',
      also: 'spring, spring core, spring beans, spring web, spring mvc, spring webmvc, spring webflux, spring框架',
      packages: /^maven:org\.springframework:/,
      bundledBy: [
        'spring boot',
        ...ON_SPRING_BOOT,
        ...ATLASSIAN,
        ...CHINESE_SUITES,
        ...names('activemq, geoserver, apereo cas, liferay'),
      ],
    },
    { name: 'Spring Boot', packages: /^maven:org\.springframework\.boot:/, bundledBy: ON_SPRING_BOOT },
    {
      name: 'Spring Security',
      packages: /^maven:org\.springframework\.security:/,
      bundledBy: names('ruoyi, 若依, nacos, jenkins, geoserver'),
    },
    {
      name: 'Struts',
      packages: /^maven:(org\.apache\.struts|struts):/,
      bundledBy: names('confluence, bamboo, crowd, archiva, apache roller, vcenter, vcsa, 大华dss'),
    },
    {
      name: 'Fastjson',
      packages: /^maven:com\.alibaba(\.fastjson2)?:fastjson/,
      bundledBy: [...CHINESE_SCAFFOLDS, ...CHINESE_SUITES, ...names('dubbo, rocketmq, nacos')],
    },
    {
      name: 'Shiro',
      packages: /^maven:org\.apache\.shiro:/,
      bundledBy: [
        ...CHINESE_SCAFFOLDS,
        ...names('nexus repository, sonatype nexus, zeppelin, graylog, ofbiz'),
      ],
    },
    {
      name: 'Tomcat',
      packages: /^maven:org\.apache\.tomcat(\.embed)?:/,
      bundledBy: [
        ...[...ON_SPRING_BOOT, ...ATLASSIAN, ...CHINESE_SUITES],
        ...names(
          'spring boot, tomee, ofbiz, vcenter, vcsa, coldfusion, xampp, jboss web server, liferay, guacamole, apereo cas',
        ),
      ],
    },
    {
      name: 'Jetty',
      packages: /^maven:org\.eclipse\.jetty/,
      bundledBy: [...BIG_DATA, ...names('jenkins, solr, nifi, nexus repository, sonatype nexus, geoserver')],
    },
    {
      name: 'Jackson',
      also: 'jackson-databind',
      packages: /^maven:com\.fasterxml\.jackson\.core:/,
      bundledBy: ['spring boot', ...ON_SPRING_BOOT, ...ELASTIC, ...BIG_DATA],
    },
    { name: 'XStream', packages: /^maven:.*:xstream$/, bundledBy: names('jenkins, activemq, bamboo, nsx') },
    { name: 'SnakeYAML', packages: /^maven:org\.yaml:/, bundledBy: ['spring boot', ...ON_SPRING_BOOT] },
    {
      name: 'Netty',
      packages: /^maven:io\.netty:/,
      bundledBy: [...ELASTIC, ...BIG_DATA, ...names('dubbo, rocketmq, cassandra, flink, nacos')],
    },
    { name: 'ThinkPHP', packages: /^composer:topthink\//, bundledBy: names('fastadmin, thinkcmf, crmeb') },
    {
      name: 'React',
      also: 'react server components, react-server-dom',
      packages: /^npm:react-server-dom-/,
      bundledBy: ['next.js'],
    },
  ]),
  ...inLayer('kernel', [
    {
      name: 'Linux kernel',
      also: 'linux内核, linux, kernel',
      usedBy: [...DISTRIBUTIONS, ...names('android, synology, 群晖, qnap, 威联通')],
      isLinuxOnly: true,
    },
  ]),
  ...inLayer('system', [
    { name: 'glibc', also: 'gnu c library, c library', usedBy: WITH_GLIBC, isLinuxOnly: true },
    { name: 'systemd', usedBy: WITH_GLIBC, isLinuxOnly: true },
    { name: 'polkit', also: 'policykit, pkexec', usedBy: WITH_GLIBC, isLinuxOnly: true },
    { name: 'sudo', usedBy: DISTRIBUTIONS, isLinuxOnly: true },
    { name: 'Bash', usedBy: DISTRIBUTIONS, isLinuxOnly: true },
    { name: 'Linux-PAM', usedBy: WITH_GLIBC, isLinuxOnly: true },
    { name: 'util-linux', usedBy: WITH_GLIBC, isLinuxOnly: true },
    { name: 'rsync', usedBy: DISTRIBUTIONS, isLinuxOnly: true },
    { name: 'krb5', also: 'mit kerberos', usedBy: WITH_GLIBC },
    { name: 'GnuTLS', usedBy: WITH_GLIBC },
    { name: 'Expat', also: 'libexpat', usedBy: [...DISTRIBUTIONS, 'python'] },
    { name: 'libxml2', usedBy: [...DISTRIBUTIONS, 'php'] },
    { name: 'SQLite', usedBy: [...DISTRIBUTIONS, 'python'] },
    { name: 'xz', also: 'xz utils, liblzma', usedBy: DISTRIBUTIONS },
    { name: 'zlib', usedBy: DISTRIBUTIONS },
    { name: 'curl', also: 'libcurl', usedBy: [...DISTRIBUTIONS, 'php'], bundledBy: ['git for windows'] },
    {
      name: 'OpenSSH',
      usedBy: [...DISTRIBUTIONS, ...OTHER_SYSTEMS],
      bundledBy: [...APPLIANCES, 'git for windows'],
    },
    {
      name: 'OpenSSL',
      usedBy: [
        ...DISTRIBUTIONS,
        ...OTHER_SYSTEMS,
        ...names('nginx, tengine, httpd, apache http server, apache, apache2, haproxy'),
        ...names('mysql, mariadb, postgresql, postfix, stunnel, python, php'),
      ],
      bundledBy: [
        ...APPLIANCES,
        ...names('node.js, node, openresty, openvpn, xampp, phpstudy, vmware tools, tongsuo'),
      ],
    },
    {
      name: 'libwebp',
      usedBy: DISTRIBUTIONS,
      bundledBy: [...BROWSERS, ...DESKTOP_APPS, 'chrome', 'firefox', 'thunderbird'],
    },
    { name: 'runc', usedBy: [...CONTAINER_ENGINES, 'containerd'], isLinuxOnly: true },
    { name: 'containerd', usedBy: CONTAINER_ENGINES, isLinuxOnly: true },
    {
      name: 'Chromium',
      also: 'chrome, 谷歌浏览器',
      bundledBy: [...BROWSERS, ...DESKTOP_APPS, 'chrome', '谷歌浏览器'],
    },
    {
      name: 'JDK',
      also: 'java se, openjdk, jre, java',
      usedBy: [...JAVA_SERVERS, ...APACHE_ON_LOG4J, ...BIG_DATA, ...ON_SPRING_BOOT],
      bundledBy: [
        ...ELASTIC,
        ...ATLASSIAN,
        ...VMWARE,
        ...CHINESE_SUITES,
        ...names('coldfusion, oracle database, dragonwell, semeru'),
      ],
    },
    {
      name: 'PHP',
      usedBy:
        names(`wordpress, drupal, joomla, laravel, thinkphp, discuz, dedecms, 织梦, phpmyadmin, nextcloud, moodle
        zentao, 禅道, fastadmin, zabbix, magento, mediawiki, cacti, roundcube, pbootcms, 帝国cms, lnmp, 宝塔`),
      bundledBy: names('xampp, phpstudy, 小皮, wampserver, 通达oa, e-office'),
    },
    {
      name: 'Python',
      also: 'cpython',
      usedBy: [...WITH_GLIBC, ...names('django, flask, fastapi, ansible, airflow, odoo, jumpserver')],
      bundledBy: names('anaconda, miniconda'),
    },
    {
      name: 'Node.js',
      also: 'node',
      usedBy: names('next.js, nuxt, express, nestjs, node-red, pm2'),
      bundledBy: ['electron', 'kibana'],
    },
    {
      name: 'Erlang/OTP',
      also: 'erlang, otp',
      usedBy: ['rabbitmq'],
      bundledBy: names('emqx, couchdb, ejabberd'),
    },
    { name: 'Ruby', usedBy: names('ruby on rails, redmine'), bundledBy: ['gitlab'] },
    {
      name: 'Go',
      also: 'golang, go standard library',
      packages: /^golang:stdlib$/,
      bundledBy: [
        ...CONTAINER_ENGINES,
        ...names(
          'containerd, etcd, prometheus, grafana, consul, vault, harbor, minio, traefik, caddy, gitea, frp, tidb, influxdb',
        ),
      ],
    },
  ]),
]

/** Everyday words, or the start of other products' names. They count only as a whole name. */
export const AMBIGUOUS: ReadonlySet<string> = new Set(
  names(`spring, react, java, php, python, node, go, golang, kernel, bash, curl, jackson, c library
    edge, opera, brave, cef, crowd, bamboo, hive, resin, harbor, consul, rocky, flask, electron, redhat, es, druid, spark
    apache, express, vault, talos, slack, otp, ruby, android`),
)

/** Longer names that hold one of the names above, and mean something else. */
export const LOOKALIKES = names(
  'linux kernel, linux内核, for linux, apache kylin, 欧拉角, jira align, for android, util-linux, linux-pam, linux-firmware',
)
