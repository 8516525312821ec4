<?xml version="1.0" encoding="UTF-8"?>
<!-- metadata-complete spares the server a scan for annotations at each start. -->
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <display-name>trade</display-name>
  <servlet>
    <servlet-name>trade</servlet-name>
    <servlet-class>tiertune.trade.TradeServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>trade</servlet-name>
    <url-pattern>/*</url-pattern>
  </servlet-mapping>
  <resource-ref>
    <res-ref-name>jdbc/trade</res-ref-name>
    <res-type>javax.sql.DataSource</res-type>
    <res-auth>Container</res-auth>
    <res-sharing-scope>Unshareable</res-sharing-scope>
    <lookup-name>jdbc/trade</lookup-name>
  </resource-ref>
</web-app>
