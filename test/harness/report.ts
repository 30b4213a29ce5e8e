export const dataOfReport = (html) => JSON.parse(/id="pillion-report">(.*?)<\/script>/s.exec(html)[1]);
