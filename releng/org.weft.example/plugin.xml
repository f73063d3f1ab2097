<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.patterns.recognizers">
    <recognizer id="token-ring" order="5" class="org.weft.example.TokenRing"/>
  </extension>
</plugin>
