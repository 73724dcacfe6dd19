export const STYLE = `
:root{color-scheme:light dark;--paper:#fff;--ink:#1c2128;--faint:#5b6470;--rule:#dde1e6;--panel:#f4f6f9;--accent:#4285e4}
@media (prefers-color-scheme:dark){:root{--paper:#14171c;--ink:#e4e7ec;--faint:#9aa3b0;--rule:#30363f;--panel:#1d222a}}
body{max-width:920px;margin:0 auto;padding:32px 16px 56px;background:var(--paper);color:var(--ink);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h1{margin:0;font-size:clamp(22px,5vw,30px);line-height:1.2}
h2{margin:44px 0 12px;padding-top:16px;border-top:1px solid var(--rule);font-size:20px}
p{margin:8px 0;color:var(--faint)}
dl,dd,figure{margin:0}
dt{color:var(--faint)}
.tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(150px,1fr));gap:12px;margin:24px 0}
.tiles div{padding:12px 16px;border-radius:8px;background:var(--panel)}
.tiles dd{font-size:22px;font-weight:600;line-height:1.3}
.tiles small{display:block;color:var(--faint);font-size:13px;font-weight:400}
.facts{display:grid;grid-template-columns:max-content 1fr;gap:4px 20px;align-content:start;margin:12px 0}
aside{margin:20px 0;padding:10px 16px;border-left:4px solid #e8862a;border-radius:4px;background:var(--panel)}
aside ul{margin:4px 0;padding-left:20px}
.charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,380px),1fr));gap:32px 40px;margin:24px 0}
.small{grid-template-columns:repeat(auto-fill,minmax(260px,1fr));gap:24px}
figure{break-inside:avoid}
figure>svg{display:block;max-width:100%;height:auto}
.wide,.charts>details{grid-column:1/-1}
.wide>svg+svg{display:none}
@media (max-width:700px){.wide>svg{display:none}.wide>svg+svg{display:block}}
.table{margin:16px 0;overflow-x:auto}
.charts .table,.charts .facts{margin:0}
.charts>*{min-width:0}
table{border-collapse:collapse;min-width:min(100%,440px);font-size:14px;font-variant-numeric:tabular-nums}
caption{padding-bottom:6px;font-weight:600;text-align:left}
th,td{padding:5px 20px 5px 0;border-bottom:1px solid var(--rule);text-align:left;vertical-align:top;overflow-wrap:normal}
th{color:var(--faint);font-weight:500;vertical-align:bottom}
th,td{white-space:nowrap}
.long{min-width:220px;white-space:normal;overflow-wrap:anywhere}
.number{text-align:right}
summary{margin:12px 0;color:var(--faint);cursor:pointer}
`;
