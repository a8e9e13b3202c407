#pragma once

#include <string_view>

namespace nebench::host {

/// The style sheet of report.html. Blue and orange stand for better and worse, and always come with
/// a mark that can be read without colour.
inline constexpr std::string_view page_style = R"(
:root {
  --ink: #1d2329; --grey: #5c6670; --rule: #d9dee3; --wash: #f4f6f8;
  --blue: #00578a; --pale-blue: #dcedf8; --orange: #993f00; --pale-orange: #fde8d7;
}
* { box-sizing: border-box; }
body {
  max-width: 1240px; margin: 0 auto; padding: 40px 32px 80px; color: var(--ink); background: white;
  font: 16px/1.55 system-ui, "Segoe UI", Helvetica, Arial, sans-serif;
}
h1, h2, h3, h4, p, li, summary, figcaption { overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 2.1em; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 2.2em 0 .5em; padding-bottom: .25em; border-bottom: 2px solid var(--ink); font-size: 1.4em; }
h3 { margin: 1.8em 0 .5em; font-size: 1.05em; }
h4 { margin: 1.4em 0 0; color: var(--grey); font-size: 1em; }
h3 small { margin-left: .5em; color: var(--grey); font-size: .82em; font-weight: normal; }
p, ul, figcaption { max-width: 52rem; }
p { margin: .6em 0; }
a { color: var(--blue); }
nav { display: flex; flex-wrap: wrap; gap: .2em 1.3em; margin-top: 1em; font-size: .9em; }
nav a { text-decoration: none; }
nav a:hover { text-decoration: underline; }
.note, figcaption { color: var(--grey); font-size: .88em; }
.notice { padding: .6em 1em; border-left: 4px solid var(--orange); background: var(--pale-orange); }
.files { display: block; font: .85em ui-monospace, "DejaVu Sans Mono", monospace; opacity: .85; }

#verdict article { margin: 1em 0; padding: .9em 1.3em; border-radius: 6px; background: var(--wash); }
#verdict h3 { margin-top: 0; }
#verdict article > p { max-width: 62rem; margin: .6em 0; font-size: 1.05em; }
#verdict article > div { border: 0; padding-left: 1.3em; color: var(--grey); }
#verdict article > div b { font-weight: normal; }
.judgement { margin: .9em 0; padding-left: .9em; border-left: 4px solid var(--rule); font-size: .92em; }
.judgement.better { border-color: var(--blue); }
.judgement.worse { border-color: var(--orange); }
.judgement.equivalent { border-color: var(--grey); }
.judgement p { margin: 0; }
pre {
  max-width: 52rem; margin: .4em 0; padding: .5em .8em; background: var(--wash); font-size: .85em;
  white-space: pre-wrap; overflow-wrap: anywhere;
}
blockquote { max-width: 52rem; margin: 1em 0; font-family: Charter, Georgia, serif; }
details { margin: .8em 0; }
summary { color: var(--blue); cursor: pointer; font-size: .92em; }

figure { margin: 1.4em 0; }
figure svg { display: block; max-width: 100%; height: auto; margin-bottom: .4em; }
.scroll { position: relative; margin: .5em 0 1em; overflow-x: auto; }
table {
  border-collapse: collapse; border-block: 1.5px solid var(--ink);
  font-size: 13px; line-height: 1.3; font-variant-numeric: tabular-nums;
}
th, td { padding: 4px 7px; text-align: right; vertical-align: baseline; }
thead th { border-bottom: 1px solid var(--ink); font-size: .92em; vertical-align: bottom; }
tbody th { font-weight: normal; }
tbody tr + tr { border-top: 1px solid var(--wash); }
tbody tr:hover { background: var(--wash); }
tbody th, th[data-key], .words th, .words td { padding-right: 16px; text-align: left; }
.long { min-width: 11em; overflow-wrap: anywhere; }
td small { margin-left: 2px; color: var(--grey); font-size: .8em; font-weight: normal; }
td i { position: absolute; margin: 1px 0 0 3px; font-size: .8em; font-style: normal; }
table:has(i) :is(td, thead th) { padding-right: 1.3em; }
td.best { font-weight: bold; }
td.better { color: var(--blue); background: var(--pale-blue); }
td.worse { color: var(--orange); background: var(--pale-orange); }
td.equivalent { background: var(--wash); }
.absent { color: var(--grey); font-size: .88em; font-style: italic; }

@media screen and (min-width: 1000px) { figure svg { zoom: 1.15; } }
@media (max-width: 700px) { body { padding: 20px 14px; } }
@page { margin: 14mm 12mm; }
@media print {
  body { padding: 0; font-size: 9.5pt; print-color-adjust: exact; }
  nav, summary { display: none; }
  details::details-content { content-visibility: visible; }
  h2, h2 + .note, h3, h4, .table figcaption { break-after: avoid; }
  article, tr, figcaption, .drawing, .judgement, .scroll { break-inside: avoid; }
  figure svg { width: auto; max-height: 200mm; }
  .scroll { overflow: visible; }
  table { font-size: min(8pt, 900pt / var(--width)); }
  th, td { padding: 1.5pt 2.5pt; }
  tbody th, th[data-key], .words th, .words td { padding-right: 6pt; }
}
)";

}  // namespace nebench::host
