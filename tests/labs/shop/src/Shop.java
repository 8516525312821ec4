import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Stands in for a user's application. Its query takes 20 ms, so each connection serves at most 50 a second. */
@WebServlet({"/health", "/orders"})
public class Shop extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        if (request.getServletPath().equals("/health")) {
            return;
        }
        try (var connection = InitialContext.<DataSource>doLookup("jdbc/shop").getConnection();
                var query = connection.prepareStatement("SELECT total, pg_sleep(0.02) FROM orders WHERE customer = ?")) {
            query.setInt(1, Integer.parseInt(request.getParameter("customer")));
            try (var rows = query.executeQuery()) {
                rows.next();
                response.getWriter().println(rows.getInt(1));
            }
        } catch (NamingException | SQLException error) {
            throw new ServletException(error);
        }
    }
}
