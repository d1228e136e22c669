export const account = {
  account: {
    name: ['Name', '姓名'],
    email: ['Email', '邮箱'],
    password: ['Password', '密码'],
    passwordHint: ['At least {min, number} characters.', '至少 {min, number} 个字符。'],
    signIn: ['Sign in', '登录'],
    forgot: ['Forgot your password? An admin can set a new one.', '忘记密码？请联系管理员重置。'],
    setupTitle: ['Create the first account', '创建首个账号'],
    setupIntro: ['It will be the admin, who adds everyone else.', '该账号为管理员，可添加其他成员。'],
    setupCode: ['Setup code', '安装码'],
    setupCodeHint: [
      'It is in the link that the server printed when it started.',
      '见服务启动时在终端打印的链接。',
    ],
    create: ['Create the account', '创建账号'],
  },
} as const
