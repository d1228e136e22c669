import { expect, test } from 'vitest'
import { proposalOf } from '@/lib/triage/notices/confirmation'
import { readNoticeFile } from '../read-file'

// Invented notices, in the manner of different issuers. What is expected of them is model-labelled.

const flaw = (ids, name, rating, exploited, product, versions) => ({
  ids,
  name,
  rating,
  exploited,
  product,
  versions,
})

const SAMPLES = {
  'a national platform’s bulletin': [
    `关于Acme Portal存在远程代码执行漏洞的安全公告
安全公告编号：CNTA-2099-0007
2099年3月2日，示例漏洞共享平台（CNVD）收录了Acme Portal远程代码执行漏洞（CNVD-2099-01234，对应CVE-2099-1111）。未登录的攻击者可借此控制服务器。
一、漏洞情况分析
Acme Portal是一款门户软件，3.0版起支持插件。
CNVD对该漏洞的综合评级为“高危”。
二、漏洞影响范围
受影响的产品版本如下：
3.0.0 <= Acme Portal < 3.4.2
Acme Portal 4.0.0 - 4.1.7
以下版本不受影响：
Acme Portal 2.x
三、漏洞处置建议
请升级至3.4.2或4.1.8。
参考链接：
https://example.com/CVE-2098-2222`,
    {
      issuer: '示例漏洞共享平台',
      title: '关于Acme Portal存在远程代码执行漏洞的安全公告',
      number: 'CNTA-2099-0007',
      deadline: null,
    },
    [
      flaw(
        ['CVE-2099-1111', 'CNVD-2099-01234'],
        'Acme Portal远程代码执行漏洞',
        'high',
        false,
        'Acme Portal',
        '3.0.0 <= Acme Portal < 3.4.2\nAcme Portal 4.0.0 - 4.1.7',
      ),
    ],
  ],
  'an education office, with no id': [
    `示例省教育厅办公室
示教办函[2026]41号
关于做好泛微e-cology SQL注入
漏洞排查整改工作的通知
各高等学校：
接上级通报，泛微e-cology存在SQL注入高危漏洞，已有攻击者利用该漏洞窃取数据。该漏洞影响e-cology 9.0及以下版本，10.0版本不受影响。
请各校于5月8日前将结果报送我厅。
示例省教育厅办公室
二〇二六年五月六日`,
    {
      issuer: '示例省教育厅办公室',
      title: '关于做好泛微e-cology SQL注入漏洞排查整改工作的通知',
      number: '示教办函〔2026〕41号',
      deadline: '2026-05-08',
    },
    [
      flaw(
        [],
        '泛微e-cology SQL注入漏洞',
        'high',
        true,
        expect.stringContaining('e-cology'),
        'e-cology 9.0及以下版本',
      ),
    ],
  ],
  'a table of flaws': [
    `关于近期高危漏洞的风险提示
多款广泛使用的办公软件存在高危漏洞，其中Acme Queue反序列化漏洞（CVE-2099-2001）最为严重。
序号\t漏洞名称\t漏洞编号\t危害等级\t影响版本\t修复版本\t在野利用
1\t致远OA任意文件上传漏洞\t暂无\t高危\t致远OA V8.0、V8.1\tV8.2\t是
2\tAcme Queue反序列化漏洞\tCVE-2099-2001 CNNVD-209901-123\t超危\t<5.18.3\t5.18.3\t否
3\t用友U8 Cloud SQL注入漏洞\t—\t中危\t全版本\t\t否`,
    { title: '关于近期高危漏洞的风险提示' },
    [
      flaw([], '致远OA任意文件上传漏洞', 'high', true, '致远OA', '致远OA V8.0、V8.1'),
      flaw(
        ['CVE-2099-2001', 'CNNVD-209901-123'],
        'Acme Queue反序列化漏洞',
        'critical',
        false,
        'Acme Queue',
        '<5.18.3',
      ),
      flaw([], '用友U8 Cloud SQL注入漏洞', 'medium', false, '用友U8 Cloud', '全版本'),
    ],
  ],
  'a vendor team’s form': [
    `Acme Mail 身份认证绕过漏洞(CVE-2099-3001)安全风险通告
近日，示例CERT监测到官方修复了该问题。
漏洞名称\tAcme Mail 身份认证绕过漏洞
公开时间\t2099-01-26\tCVE编号\tCVE-2099-3001
厂商\tAcme\t产品\tAcme Mail
风险等级\t高危
POC状态\tEXP状态\t在野利用状态\t技术细节状态
已公开\t未发现\t已发现\t未公开
影响版本\tAcme Mail 2.5.x <= 2.5.7；Acme Mail 2.4.x <= 2.4.18
不受影响版本\tAcme Mail >= 2.5.8`,
    { issuer: '示例CERT', deadline: null },
    [
      flaw(
        ['CVE-2099-3001'],
        'Acme Mail 身份认证绕过漏洞',
        'high',
        true,
        'Acme Mail',
        'Acme Mail 2.5.x <= 2.5.7\nAcme Mail 2.4.x <= 2.4.18',
      ),
    ],
  ],
  'an English advisory': [
    `Security Advisory: Remote Code Execution in Acme Gateway
From: Example National CERT
Date: 22 April 2026
A critical vulnerability (CVE-2099-4001) is being exploited in the wild. It is similar to CVE-2098-4000.
Acme Gateway versions 7.0 through 7.2.4 are affected, but 7.2.5 is not affected.
Please confirm your status by 24 April.`,
    { issuer: 'Example National CERT', deadline: '2026-04-24' },
    [
      flaw(
        ['CVE-2099-4001'],
        'Remote Code Execution in Acme Gateway',
        'critical',
        true,
        'Acme Gateway',
        'Acme Gateway versions 7.0 through 7.2.4',
      ),
    ],
  ],
  'nested sections': [
    `示例市公安局关于处置两个安全漏洞的通报
一、漏洞情况
（一）金和OA未授权访问漏洞
1.漏洞编号：CNVD-2099-50001
2.危害等级：中危
3.影响版本：C6 v3.1（v3.2已修复）
（二）华为示例网关命令注入漏洞
1.危害等级：严重。已发现在野利用。
2.影响范围：V200R001至V200R005
二、处置建议
（一）及时修复上述漏洞
（二）关闭不必要的高危端口。`,
    { issuer: '示例市公安局' },
    [
      flaw(
        ['CNVD-2099-50001'],
        '金和OA未授权访问漏洞',
        'medium',
        false,
        expect.stringContaining('金和OA'),
        '金和OA C6 v3.1',
      ),
      flaw([], '华为示例网关命令注入漏洞', 'critical', true, '华为示例网关', 'V200R001至V200R005'),
    ],
  ],
  'flaws in one sentence, and their versions under one heading': [
    `网络安全风险预警
近期，蓝凌EKP存在任意文件读取漏洞，通达OA存在SQL注入漏洞，Acme Cache存在缓冲区溢出漏洞（CVE-2099-6001）。其中，通达OA SQL注入漏洞已被黑客利用。上述漏洞危害等级均为高危。
一、影响范围
蓝凌EKP V16及以下
通达OA 11.0-11.9
Acme Cache 6.x < 6.2.7
二、工作要求
请于2026年6月3日17:00前反馈。`,
    { deadline: '2026-06-03T17:00' },
    [
      flaw([], '蓝凌EKP任意文件读取漏洞', 'high', false, '蓝凌EKP', '蓝凌EKP V16及以下'),
      flaw([], '通达OA SQL注入漏洞', 'high', true, '通达OA', '通达OA 11.0-11.9'),
      flaw(
        ['CVE-2099-6001'],
        'Acme Cache缓冲区溢出漏洞',
        'high',
        false,
        'Acme Cache',
        'Acme Cache 6.x < 6.2.7',
      ),
    ],
  ],
  'a chat message with labels': [
    `【漏洞预警】
【漏洞名称】用友NC Cloud任意文件写入漏洞
【风险等级】高
【影响产品】用友NC Cloud、用友NC
【影响版本】
NC Cloud 2020.05、2021.05
NC 6.3、6.5
【安全版本】NC Cloud 2021.11
【漏洞名称】帆软FineReport模板注入漏洞
【风险等级】严重
【影响版本】V10、V11（补丁版本低于11.0.28）`,
    {},
    [
      flaw(
        [],
        '用友NC Cloud任意文件写入漏洞',
        'high',
        false,
        expect.stringContaining('用友NC Cloud\n用友NC'),
        'NC Cloud 2020.05、2021.05\nNC 6.3、6.5',
      ),
      flaw(
        [],
        '帆软FineReport模板注入漏洞',
        'critical',
        false,
        '帆软FineReport',
        'V10、V11（补丁版本低于11.0.28）',
      ),
    ],
  ],
  'numbered paragraphs': [
    `关于开展OA系统漏洞专项排查的紧急通知
各区县网信办：
1、致远A8存在远程命令执行漏洞，影响V7.0至V8.0SP2版本，官方已在V8.1中修复。攻击者可利用该漏洞获取服务器权限。
2、Acme Wiki权限提升漏洞（CVE-2099-7001、CNVD-2099-70001）。受影响版本为8.0.0至8.5.1，建议升级到8.5.2。该漏洞评级为中危。
请各单位5日内反馈。
示例市委网信办 2026年7月1日`,
    { issuer: '示例市委网信办', deadline: '2026-07-06' },
    [
      flaw([], '致远A8远程命令执行漏洞', null, false, '致远A8', 'V7.0至V8.0SP2版本'),
      flaw(
        ['CVE-2099-7001', 'CNVD-2099-70001'],
        'Acme Wiki权限提升漏洞',
        'medium',
        false,
        'Acme Wiki',
        '8.0.0至8.5.1',
      ),
    ],
  ],
  'several ids of one product': [
    `关于Acme Server多个漏洞的通报
厂商修复了CVE-2099-8001、CVE-2099-8002两个漏洞。CVE-2099-8001已遭在野利用，CVE-2099-8002暂未发现在野利用。
影响范围
CVE-2099-8001：
Acme Server 9.0.0 至 9.0.98
CVE-2099-8002：
Acme Server 10.1.0 至 10.1.34`,
    {},
    [
      flaw(['CVE-2099-8001'], null, null, true, 'Acme Server', 'Acme Server 9.0.0 至 9.0.98'),
      flaw(['CVE-2099-8002'], null, null, false, 'Acme Server', 'Acme Server 10.1.0 至 10.1.34'),
    ],
  ],
  'a table of products, in Markdown': [
    `# 关于排查办公软件漏洞的函
| 产品 | 漏洞类型 | 受影响版本 | 等级 |
|---|---|---|---|
| 泛微e-office | 文件上传 | 9.5及之前 | 高危 |
| 万户ezOFFICE | SQL注入 | 12.4～12.5 | 中危 |`,
    { title: '关于排查办公软件漏洞的函' },
    [
      flaw([], '泛微e-office 文件上传漏洞', 'high', false, '泛微e-office', '泛微e-office 9.5及之前'),
      flaw([], '万户ezOFFICE SQL注入漏洞', 'medium', false, '万户ezOFFICE', '万户ezOFFICE 12.4～12.5'),
    ],
  ],
  'a rating for all at the end of a sentence': [
    '各单位：\n甲方OA存在SQL注入漏洞，乙方ERP存在文件上传漏洞，均为高危。',
    {},
    [
      { name: '甲方OA SQL注入漏洞', rating: 'high' },
      { name: '乙方ERP文件上传漏洞', rating: 'high' },
    ],
  ],
  'a mail with short lines': [
    `Subject: Action required: two flaws in Acme VPN
Date: May 4, 2026
1. CVE-2099-1001 - Acme VPN Path Traversal
Affected versions: 9.1 before 9.1.4
2. CVE-2099-1002 - Acme VPN Command Injection
Exploited: Yes
Affected versions: all versions prior to 22.3
Reply by Friday, May 8.`,
    { title: 'Action required: two flaws in Acme VPN', deadline: '2026-05-08' },
    [
      { exploited: false, versions: '9.1 before 9.1.4' },
      { exploited: true, versions: 'all versions prior to 22.3' },
    ],
  ],
  'two ids in running text, and editions for versions': [
    '该漏洞编号为CVE-2099-4001，CNVD编号为CNVD-2099-40001。\n影响版本\nV2.0 <= Acme-8700 <= V2.9\nAcme R10 B系列',
    {},
    [
      {
        ids: ['CVE-2099-4001', 'CNVD-2099-40001'],
        product: 'Acme-8700',
        versions: 'V2.0 <= Acme-8700 <= V2.9\nAcme R10 B系列',
      },
    ],
  ],
  'text copied from a PDF': [
    `示 例 市 网 信 办 文 件
各有关单位：
近日有关机构监测发现，广泛使用的Acme Shop存在SQL注入漏洞（CVE-
2099-9001），攻击者无需登录即可读取数据库内容，目前暂未发
— 1 —
现在野利用。受影响的版本为Acme Shop 3.0.0至3.5.6，请于2026年4
月24日前反馈。`,
    { issuer: '示例市网信办', deadline: '2026-04-24' },
    [flaw(['CVE-2099-9001'], 'Acme Shop SQL注入漏洞', null, false, 'Acme Shop', 'Acme Shop 3.0.0至3.5.6')],
  ],
}

test.each(Object.entries(SAMPLES))('%s', async (_, [text, notice, flaws]) => {
  expect(proposalOf((await readNoticeFile(Buffer.from(text))).reading)).toMatchObject({ notice, flaws })
})
