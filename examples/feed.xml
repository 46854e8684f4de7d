<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Night Desk</title>
    <item>
      <title>The night ferry</title>
      <pubDate>Fri, 02 Feb 2024 23:00:00 GMT</pubDate>
      <description>Who crosses the sound while the rest of us sleep?</description>
      <enclosure url="https://example.org/night-desk/2024-02-02-ferry.mp3" type="audio/mpeg" length="0"/>
    </item>
    <item>
      <title>Snowed in</title>
      <pubDate>Fri, 26 Jan 2024 23:00:00 GMT</pubDate>
      <description>No guest, and one gritter.</description>
      <enclosure url="https://example.org/night-desk/2024-01-26-snow.mp3" type="audio/mpeg" length="0"/>
    </item>
    <item>
      <title>Ten past three</title>
      <pubDate>Fri, 19 Jan 2024 23:00:00 GMT</pubDate>
      <description>The town hall clock has stopped.</description>
      <enclosure url="https://example.org/night-desk/2024-01-19-clocks.mp3" type="audio/mpeg" length="0"/>
    </item>
    <item>
      <title>Counting owls</title>
      <pubDate>Fri, 12 Jan 2024 23:00:00 GMT</pubDate>
      <description>We talk with Idris Penhale about the owls in the churchyard.</description>
      <enclosure url="https://example.org/night-desk/2024-01-12-owls.mp3" type="audio/mpeg" length="0"/>
    </item>
    <item>
      <title>Bread at two in the morning</title>
      <pubDate>Fri, 05 Jan 2024 23:00:00 GMT</pubDate>
      <description>Why a baker's day starts in the middle of the night.</description>
      <enclosure url="https://example.org/night-desk/2024-01-05-bread.mp3" type="audio/mpeg" length="0"/>
    </item>
  </channel>
</rss>
