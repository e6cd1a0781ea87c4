<?xml version="1.0"?>
<!DOCTYPE act SYSTEM "legislation.dtd">
<act><metadata><title>KITES ACT 2031</title><number>8</number><year>2031</year><dateofenactment>20310711</dateofenactment></metadata>
<frontmatter><p><i>Number</i> 8 <i>of</i> 2031</p><p>KITES ACT 2031</p><p>CONTENTS</p><p>1. Definition</p><p>2. Amendment</p>
<p>An Act to provide for kites.</p><p>[11<i>th July</i>, 2031]</p></frontmatter>
<body><part><title><p>PART 1</p><p>General</p></title>
<sect><number>1.</number><title><p>Definition</p></title><p><b>1.</b> (1) D<afada/>il <Efada/>ireann may<emdash/></p>
<p>(a) fly kites, or</p><p>(b) not,</p><p>as it thinks fit.</p><p>(2) The fee is <euro/>5.</p></sect>
<sect><number>2.</number><title><p>Amendment</p></title><p><b>2.</b> The following is inserted:</p><p><odq/>3. (1) Wind is free.</p><p>(2) So is air.<cdq/>.</p></sect>
</part></body></act>
