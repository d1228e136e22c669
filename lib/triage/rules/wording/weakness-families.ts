import type { Phrase } from '@/lib/base/language'

export interface WeaknessFamily {
  /** Completes 此类漏洞可导致… and "Flaws of this type can lead to …". */
  consequence: Phrase
  /** Completes 重点查找… and "Look for …". */
  logs: Phrase
}

export const FAMILIES = {
  sql: {
    consequence: { en: 'theft or alteration of database contents', zh: '数据库内容被窃取或篡改' },
    logs: {
      en: 'requests with quotes, comment marks or keywords such as UNION and SLEEP, database syntax errors and unusually slow queries',
      zh: '参数中带有引号、注释符或UNION、SLEEP等关键字的请求，以及数据库语法报错和异常慢查询',
    },
  },
  query: {
    consequence: {
      en: 'altered queries and unauthorised reading of data',
      zh: '查询逻辑被篡改、数据被越权读取',
    },
    logs: {
      en: 'requests with quotes, brackets or query operators, and query parsing errors',
      zh: '参数中带有引号、括号或查询运算符的请求，以及查询解析报错',
    },
  },
  command: {
    consequence: { en: 'arbitrary commands being run on the host', zh: '主机被执行任意命令' },
    logs: {
      en: 'requests with shell separators or command-line options, and shells or download tools started by the service',
      zh: '带有命令分隔符或命令行选项的请求，以及服务进程启动的shell和下载工具',
    },
  },
  code: {
    consequence: { en: 'arbitrary code being run on the host', zh: '主机被执行任意代码' },
    logs: {
      en: 'input with expressions, template marks or code, and unexpected child processes or outbound connections',
      zh: '带有表达式、模板标记或代码片段的输入，以及服务的异常子进程和外连',
    },
  },
  objects: {
    consequence: { en: 'arbitrary code being run on the host', zh: '主机被执行任意代码' },
    logs: {
      en: 'input with serialised objects or JNDI addresses, class-loading errors, and unexpected LDAP, RMI or DNS traffic',
      zh: '带有序列化对象或JNDI地址的输入、类加载报错，以及异常的LDAP、RMI、DNS外连',
    },
  },
  script: {
    consequence: { en: 'hijacked sessions or altered pages', zh: '用户会话被劫持或页面被篡改' },
    logs: {
      en: 'script tags or event attributes in requests and stored content',
      zh: '带有脚本标签或事件属性的请求和已存内容',
    },
  },
  browser: {
    consequence: {
      en: 'users being tricked into actions that they did not intend',
      zh: '用户被诱导执行非本意的操作',
    },
    logs: {
      en: 'sensitive requests whose referrer or redirect target is another site',
      zh: '来源页或跳转目标为外部站点的敏感请求',
    },
  },
  protocol: {
    consequence: { en: 'forged requests, responses or log entries', zh: '请求、响应或日志被伪造' },
    logs: {
      en: 'requests with encoded line breaks or conflicting length headers',
      zh: '带有编码换行符或相互矛盾的长度头的请求',
    },
  },
  path: {
    consequence: {
      en: 'files being read or written outside the intended folder',
      zh: '预期目录之外的文件被读写',
    },
    logs: {
      en: 'requests with parent-folder sequences, plain or encoded, or absolute paths, and reads of configuration or key files',
      zh: '带有上级目录符号、其编码形式或绝对路径的请求，以及对配置和密钥文件的读取',
    },
  },
  upload: {
    consequence: { en: 'malicious files being planted on the host', zh: '主机被植入恶意文件' },
    logs: {
      en: 'uploads of scripts, new files in web folders and requests for them',
      zh: '脚本类文件的上传、网站目录中的新增文件及对其的访问',
    },
  },
  fetch: {
    consequence: {
      en: 'indirect access to internal services or local files',
      zh: '内网服务或本地文件被间接访问',
    },
    logs: {
      en: 'requests with internal addresses or external entity declarations, and unexpected connections from the service',
      zh: '带有内网地址或外部实体声明的请求，以及服务发起的异常连接',
    },
  },
  authentication: {
    consequence: {
      en: 'protected functions being used without valid credentials',
      zh: '受保护的功能被未经认证的人员使用',
    },
    logs: {
      en: 'successful requests to management interfaces with no sign-in, sign-ins from unfamiliar sources, new accounts and configuration changes',
      zh: '没有登录记录却成功访问管理接口的请求、陌生来源的登录，以及新增账号和配置变更',
    },
  },
  authorisation: {
    consequence: { en: 'access to data or functions beyond what is permitted', zh: '数据或功能被越权访问' },
    logs: {
      en: 'requests that succeeded beyond the rights of the account, and changes of roles or permissions',
      zh: '超出账号权限却成功的请求，以及角色和权限变更',
    },
  },
  privilege: {
    consequence: { en: 'an attacker gaining higher privileges', zh: '攻击者获得更高的系统权限' },
    logs: {
      en: 'privileged processes started by ordinary accounts, and changed files in system folders',
      zh: '普通账号启动的高权限进程，以及系统目录中的文件变更',
    },
  },
  disclosure: {
    consequence: { en: 'disclosure of sensitive information', zh: '敏感信息泄露' },
    logs: {
      en: 'bulk access to sensitive interfaces or files, and unusual use of the credentials in them',
      zh: '对敏感接口或文件的批量访问，以及相关凭据的异常使用',
    },
  },
  crypto: {
    consequence: { en: 'protected data being recovered or forged', zh: '受保护的数据被破解或伪造' },
    logs: {
      en: 'unexpected certificates or signatures, protocol downgrades and many repeated handshakes',
      zh: '证书或签名异常、协议降级，以及大量重复的握手',
    },
  },
  memory: {
    consequence: { en: 'crashes or arbitrary code execution', zh: '程序崩溃或被执行任意代码' },
    logs: {
      en: 'crashes, core dumps and restarts, and oversized or malformed input just before them',
      zh: '进程崩溃、转储和异常重启，以及此前的超长或畸形输入',
    },
  },
  overread: {
    consequence: { en: 'disclosure of memory or crashes', zh: '内存数据泄露或程序崩溃' },
    logs: {
      en: 'malformed input, responses of unusual length and crashes',
      zh: '畸形输入、长度异常的响应和进程崩溃',
    },
  },
  outage: {
    consequence: { en: 'loss of service', zh: '服务中断' },
    logs: {
      en: 'spikes in processor, memory or connection use, hangs or restarts, and the requests just before them',
      zh: '处理器、内存或连接数突增，服务无响应或重启，以及此前的异常请求',
    },
  },
  race: {
    consequence: { en: 'bypassed checks or corrupted program state', zh: '安全检查被绕过或程序状态被破坏' },
    logs: {
      en: 'many concurrent or repeatedly timed-out connections from one source, and crashes',
      zh: '同一来源大量并发或反复超时的连接，以及进程崩溃',
    },
  },
  backdoor: {
    consequence: { en: 'covert control of the host', zh: '主机被他人暗中控制' },
    logs: {
      en: 'files that differ from official checksums, and unexplained sign-ins, processes or outbound connections',
      zh: '与官方校验值不符的文件，以及来源不明的登录、进程和外连',
    },
  },
  input: {
    consequence: { en: 'unintended behaviour or bypassed restrictions', zh: '程序行为异常或安全限制被绕过' },
    logs: {
      en: 'input of unusual form or value, and the errors that follow it',
      zh: '格式或取值异常的输入，以及随之出现的程序报错',
    },
  },
} satisfies Record<string, WeaknessFamily>
